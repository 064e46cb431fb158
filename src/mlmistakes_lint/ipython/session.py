"""Checks the cells that a kernel has run, as one notebook in the working folder."""

import os
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mlmistakes_lint.findings import Finding, Location, Models, Report
from mlmistakes_lint.ipython.history import Execution, History, near_the_last, undisturbed
from mlmistakes_lint.runner.live import LiveRun
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.registry import SYNTAX_ERROR, UNUSED_SUPPRESSION
from mlmistakes_lint.runner.run import Run, finished, relocated, shown
from mlmistakes_lint.sources.source import Cell, Source

_AFTER_A_CELL = Options(ignore=(UNUSED_SUPPRESSION,), fixes=False)
"""An ignore comment may be meant for a finding that a later cell brings about."""


class _Key(NamedTuple):
    """The identity of a finding, which outlasts a new run of its cell."""

    home: Hashable
    rule: str
    statement: str
    copy: int


class Session:
    def __init__(self) -> None:
        self.history = History()
        self._live: LiveRun | None = None
        self._walked: list[Execution] = []
        self._shown_under: dict[_Key, Hashable] = {}
        """For each finding that stands, the cell that shows it; None if the whole session refutes it."""

    def check(self, options: Options) -> Report:
        """All that stands."""
        path, runs = _notebook_path(), self.history.standing()
        source = Source(path, _cells_of(runs), None)
        # IPython has run the cells, so what does not parse is its own syntax.
        options = replace(options, ignore=(*options.ignore, SYNTAX_ERROR))
        checked = Run([path], options, {path: source}, with_users=False)
        cells = _Cells(shown(path), runs, self.history)
        models = [
            is_traced
            for (file, number, *_), is_traced in checked.models.items()
            if file != str(path) or cells.is_latest(number)
        ]
        report = cells.as_seen(checked.report())[0]
        return replace(report, models=Models(len(models), sum(models)))

    def news(self) -> Report:
        """What is new since the last cell, and what that cell showed before it was run again."""
        try:
            return self._news()
        except KeyboardInterrupt:
            self._live = None  # Its walk goes on, in another thread.
            raise

    def _news(self) -> Report:
        """To be quick the rules look near the last cell, and at all cells only to confirm what they see."""
        runs, current = self.history.standing(), next(reversed(self.history.latest))
        live, under = self._updated(runs, self.history.latest[current]), self._shown_under
        cells, near = _Cells(shown(live.path), runs, self.history), near_the_last(runs)
        report, keys = cells.as_seen(live.report(set(_cells_of(near))))
        suspected = [key for key in keys if under.get(key, current) == current]
        if len(near) < len(runs):
            if not (rules := {key.rule for key in suspected}):
                return replace(report, findings=())
            confirmed, keys = cells.as_seen(live.report(set(_cells_of(runs)), rules.__contains__))
            report = replace(confirmed, notices=report.notices)
            self._shown_under = {key: cell for key, cell in under.items() if key.rule not in rules}
        else:
            self._shown_under = {}
        self._shown_under |= dict.fromkeys(suspected) | {key: under.get(key) or current for key in keys}
        new = zip(keys, report.findings, strict=True)
        return replace(report, findings=tuple(each for key, each in new if self._shown_under[key] == current))

    def _updated(self, runs: list[Execution], last: Execution) -> LiveRun:
        path = _notebook_path()
        if not self._live or self._live.path != path:
            self._live = LiveRun(path, _AFTER_A_CELL)
        sound, self._walked = undisturbed(self._walked, runs), runs
        # The project is searched for the scripts that save files only when one is loaded.
        self._live.update(_cells_of(runs), _cells_of(sound), search=last.names.loads)
        return self._live


def _cells_of(runs: list[Execution]) -> list[Cell]:
    return [run.cell for run in runs if run.text]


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

    def as_seen(self, report: Report) -> tuple[Report, list[_Key]]:
        report = finished(report)
        findings = dict(self._standing(report.findings))
        notices = tuple(replace(each, path="") if each.path == self.path else each for each in report.notices)
        return Report(1, tuple(findings.values()), notices), list(findings)

    def _standing(self, findings: tuple[Finding, ...]) -> Iterator[tuple[_Key, Finding]]:
        """Those that no edit has outdated. Two runs of one cell give the same keys."""
        copies: Counter[Hashable] = Counter()
        for finding in findings:
            at = finding.location
            if self._is_edited(at) or any(self._is_rewritten(step.location) for step in finding.trace):
                continue
            copy = at.path, at.cell, finding.rule, finding.statement
            copies[copy] += 1
            home = self._runs[at.cell].identity if at.path == self.path else at.path
            yield _Key(home, finding.rule, finding.statement, copies[copy]), relocated(finding, self._moved)

    def _now(self, location: Location) -> Execution:
        return self._latest[self._runs[location.cell].identity]

    def _is_edited(self, location: Location) -> bool:
        return location.path == self.path and self._now(location).text != self._runs[location.cell].text

    def _is_rewritten(self, location: Location) -> bool:
        return self._is_edited(location) and not all(
            line in self._now(location).text for line in location.lines
        )

    def _moved(self, location: Location) -> Location:
        if location.path != self.path:
            return location
        number = location.cell if self._is_edited(location) else self._now(location).cell.number
        return replace(location, path="", cell=number)
