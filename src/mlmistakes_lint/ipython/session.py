"""Checks the cells that a kernel has run, as one notebook in the working folder."""

import os
from dataclasses import replace
from pathlib import Path

from mlmistakes_lint.findings import Models, Notice, Report
from mlmistakes_lint.ipython.history import Execution, History, near_the_last, undisturbed
from mlmistakes_lint.ipython.holdovers import Holdovers
from mlmistakes_lint.ipython.outputs import Outputs
from mlmistakes_lint.ipython.places import Key, Places
from mlmistakes_lint.project.index.outline import imports
from mlmistakes_lint.runner.live import LiveRun
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.registry import SYNTAX_ERROR, UNUSED_SUPPRESSION
from mlmistakes_lint.runner.run import Run
from mlmistakes_lint.sources.source import Cell, Source

_AFTER_A_CELL = Options(ignore=(UNUSED_SUPPRESSION,), fixes=False)
"""An ignore comment may be meant for a finding that a later cell brings about."""


class Session:
    def __init__(self) -> None:
        self.history = History()
        self._outputs = Outputs()
        self._holdovers = Holdovers()
        self._live: LiveRun | None = None
        self._walked: list[Execution] = []
        self._reported: list[Key] = []
        """By the cell that is running."""
        self._modules_in: Path | None = None

    def check(self, options: Options) -> Report:
        """All that stands."""
        path, runs = self._notebook(), self.history.standing()
        source = Source(path, _cells_of(runs), None)
        # IPython has run the cells, so what does not parse is its own syntax.
        options = replace(options, ignore=(*options.ignore, SYNTAX_ERROR))
        checked = Run([path], options, {path: source}, with_users=False)
        places = Places(path, runs, self.history)
        models = [
            is_traced
            for (file, number, *_), is_traced in checked.models.items()
            if file != str(path) or places.is_latest(number)
        ]
        report, self._reported = places.as_seen(checked.report())
        notices = (*report.notices, *(Notice("", each) for each in self._holdovers.notes(self.history)))
        return replace(report, notices=notices, models=Models(len(models), sum(models)))

    def news(self) -> Report:
        """What is new since the last cell, and what that cell showed before it was run again."""
        try:
            return self._news()
        except KeyboardInterrupt:
            self._live = None  # Its walk goes on, in another thread.
            raise

    def _news(self) -> Report:
        """To be quick the rules look near the last cell, and at all cells only to confirm what they see."""
        runs, latest = self.history.standing(), self.history.latest
        current, reported, self._reported = next(reversed(latest)), self._reported, []
        live = self._updated(runs, latest[current])
        places, near = Places(live.path, runs, self.history), near_the_last(runs)
        report, keys = places.as_seen(live.report(set(_cells_of(near))))
        suspected = self._outputs.begin(current, {cell for cell, run in latest.items() if run.text}, keys)
        if not suspected:
            return replace(report, findings=())
        findings = report.findings
        if len(near) < len(runs):
            rules = {key.rule for key in suspected}
            confirmed, keys = places.as_seen(live.report(set(_cells_of(runs)), rules.__contains__))
            findings = confirmed.findings
        found = dict(zip(keys, findings, strict=True))
        for key in filter(lambda key: key.home in latest, keys):
            self._holdovers.found(found[key], latest[key.home])
        new = self._outputs.show(current, suspected, found).difference(reported)
        return replace(report, findings=tuple(found[key] for key in keys if key in new))

    def _updated(self, runs: list[Execution], last: Execution) -> LiveRun:
        for run in runs:
            self._holdovers.ran(run)
        if _imports_from_here(last.cell):
            self._modules_in = Path.cwd()
        path = self._notebook()
        if not self._live or self._live.path != path:
            self._live = LiveRun(path, _AFTER_A_CELL)
        sound, self._walked = undisturbed(self._walked, runs), runs
        # The project is searched for the scripts that save files only when one is loaded.
        self._live.update(_cells_of(runs), _cells_of(sound), search=last.names.loads)
        return self._live

    def _notebook(self) -> Path:
        """Jupyter tells the kernel its notebook's name, which `per-file-ignores` may mention. Modules that
        have been imported stay after a `%cd`."""
        name = os.path.basename(os.environ.get("JPY_SESSION_NAME", ""))
        return (self._modules_in or Path.cwd()) / (name if name.endswith(".ipynb") else "session.ipynb")


def _imports_from_here(cell: Cell) -> bool:
    paths = (Path(*dotted.split(".")) for dotted, level in imports(cell.code) if not level)
    return any(os.path.isfile(f"{path}.py") or os.path.isfile(path / "__init__.py") for path in paths)


def _cells_of(runs: list[Execution]) -> list[Cell]:
    return [run.cell for run in runs if run.text]
