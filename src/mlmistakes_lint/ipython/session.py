"""Checks the cells that a kernel has run, as one notebook in the working folder."""

import os
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import Path

from mlmistakes_lint.findings import Finding, Location, Models, Report
from mlmistakes_lint.ipython.history import Execution, History, near_the_last
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.registry import SYNTAX_ERROR
from mlmistakes_lint.runner.run import Run, finished, relocated, shown
from mlmistakes_lint.sources.source import Source


class Session:
    def __init__(self) -> None:
        self.history = History()
        self._earlier: Run | None = None
        self._shown_under: dict[Hashable, Hashable] = {}
        """For each finding that stands, the cell that shows it; None if the whole session refutes it."""

    def check(self, options: Options) -> Report:
        """All that stands."""
        self._earlier = None
        return self._check(options, self.history.standing())[0]

    def news(self) -> Report:
        """What is new since the last cell, and what that cell showed before it was run again.

        To be quick it looks near the last cell, and at the whole session only to confirm what it sees there.
        """
        runs, current = self.history.standing(), next(reversed(self.history.latest))
        if self.history.latest[current].names.loads:
            self._earlier = None  # The project is searched for the scripts that save files only now.
        near, under = near_the_last(runs), self._shown_under
        report, keys = self._check(Options(fixes=False), near)
        suspected = [key for key in keys if under.get(key, current) == current]
        if len(near) < len(runs):
            if not suspected:
                return replace(report, findings=())
            report, keys = self._check(Options(fixes=False), runs)
        self._shown_under = dict.fromkeys(suspected) | {key: under.get(key) or current for key in keys}
        new = zip(keys, report.findings, strict=True)
        return replace(report, findings=tuple(each for key, each in new if self._shown_under[key] == current))

    def _check(self, options: Options, runs: list[Execution]) -> tuple[Report, list[Hashable]]:
        """With an identity for each finding, which outlasts a new run of its cell."""
        path = _notebook_path()
        source = Source(path, [run.cell for run in runs if run.text], None)
        # IPython has run the cells, so what does not parse is its own syntax.
        options = replace(options, ignore=(*options.ignore, SYNTAX_ERROR))
        checked = self._earlier = Run(
            [path], options, {path: source}, with_users=False, earlier=self._earlier
        )
        report = finished(checked.report())
        cells = _Cells(shown(path), runs, self.history)
        findings = dict(cells.standing(report.findings))
        models = [
            is_traced
            for (file, number, *_), is_traced in checked.models.items()
            if file != str(path) or cells.is_latest(number)
        ]
        notices = tuple(
            replace(each, path="") if each.path == cells.path else each for each in report.notices
        )
        return Report(1, tuple(findings.values()), notices, Models(len(models), sum(models))), list(findings)


def _notebook_path() -> Path:
    """Jupyter tells the kernel its notebook's name, which `per-file-ignores` may mention."""
    name = os.path.basename(os.environ.get("JPY_SESSION_NAME", ""))
    return Path.cwd() / (name if name.endswith(".ipynb") else "session.ipynb")


class _Cells:
    """Turns places in the runs into places in the cells that the user sees."""

    def __init__(self, path: str, runs: list[Execution], history: History) -> None:
        self.path = path
        self._runs = {run.cell.number: run for run in runs}
        self._latest = history.latest

    def is_latest(self, number: int | None) -> bool:
        return self._runs[number] is self._latest[self._runs[number].identity]

    def standing(self, findings: tuple[Finding, ...]) -> Iterator[tuple[Hashable, Finding]]:
        """Those that no edit has outdated. Two runs of one cell give the same keys."""
        copies: Counter[Hashable] = Counter()
        for finding in findings:
            at = finding.location
            if self._is_edited(at) or any(self._is_rewritten(step.location) for step in finding.trace):
                continue
            copy = at.path, at.cell, finding.rule, finding.statement
            copies[copy] += 1
            home = self._runs[at.cell].identity if at.path == self.path else at.path
            yield (home, finding.rule, finding.statement, copies[copy]), relocated(finding, self._as_seen)

    def _now(self, location: Location) -> Execution:
        return self._latest[self._runs[location.cell].identity]

    def _is_edited(self, location: Location) -> bool:
        return location.path == self.path and self._now(location).text != self._runs[location.cell].text

    def _is_rewritten(self, location: Location) -> bool:
        return self._is_edited(location) and not all(
            line in self._now(location).text for line in location.lines
        )

    def _as_seen(self, location: Location) -> Location:
        if location.path != self.path:
            return location
        number = location.cell if self._is_edited(location) else self._now(location).cell.number
        return replace(location, path="", cell=number)
