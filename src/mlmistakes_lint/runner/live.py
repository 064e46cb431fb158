"""The check of a running kernel's cells. One walk lasts from cell to cell, so that each costs only itself."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from mlmistakes_lint import engine
from mlmistakes_lint.cache.store import settled_stamp
from mlmistakes_lint.findings import Finding, Notice, Report
from mlmistakes_lint.interpreter.cell_walk import CellWalk
from mlmistakes_lint.libraries.tables.files import saving
from mlmistakes_lint.runner import union
from mlmistakes_lint.runner.checker import Checker, Request
from mlmistakes_lint.runner.entry import Result, judged, outcome_of
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.outcome import Outcome
from mlmistakes_lint.runner.workers import on_big_stack
from mlmistakes_lint.sources.parsing.parse import parse
from mlmistakes_lint.sources.source import Cell, LiveSource

_OF_ONE_FILE = ("source", "module", "data")
"""The questions that are asked again after each cell. The others would search the whole project."""


class LiveRun:
    """Paths in its reports are absolute."""

    def __init__(self, path: Path, options: Options) -> None:
        self.path = path
        self._source = LiveSource(path, [], None)
        self._request = Request([path], {path: self._source}, options)
        self._checker = Checker(self._request)
        self._settings = ""
        self._stamps: dict[Path, str] | None = None
        """Of the project's files, when they were last searched."""
        self._walk: CellWalk | None = None
        self._asked = Outcome()
        """What the walk has learned about other files."""
        self._unfinished: set[Cell] = set()
        """The cells at which a walk has failed. The next walk passes them over."""

    def update(self, cells: Sequence[Cell], sound: Collection[Cell], *, search: bool) -> None:
        """Catch up with the disk, and with the cells that stand. Only the `sound` ones need no new walk.

        `search` looks anew for the scripts that save files.
        """
        earlier, self._checker = self._checker.project(self.path), Checker(self._request)
        project = self._checker.project(self.path)
        stamps = self._stamps
        if search or stamps is None:
            self._stamps = {path: settled_stamp(path) for path in project.files if path != self.path}
        if stamps == self._stamps:
            project.take_writers(earlier)
        # The first search reads every file, which is then the cost of loading the extension.
        project.writers(saving(project.settings.declared))
        self._source.become(cells)
        walk, self._walk = self._walk, None
        settings, self._settings = self._settings, self._checker.selection(project).key
        if walk and settings == self._settings and self._asked.still_holds(project):
            is_undone = all(map(walk.take_back, set(walk.cells).difference(sound)))
            self._walk = walk if is_undone and walk.cells == cells[: len(walk.cells)] else None

    def report(self, cells: Collection[Cell], rules: Callable[[str], bool] = bool) -> Report:
        """What the rules with these names find in the events of these cells."""
        project = self._checker.project(self.path)
        check = partial(on_big_stack, lambda: outcome_of(self.path, project, self._results(cells, rules)))
        outcome = check()
        if any(map(self._rests_on_a_lost_cell, outcome.findings)):
            self._walk = None
            outcome = check()
        findings = union.shown({self.path: outcome}, {self.path}, self._checker)
        return Report(1, findings, outcome.notices)

    def _results(self, cells: Collection[Cell], rules: Callable[[str], bool]) -> Iterator[Result]:
        project = self._checker.project(self.path)
        selection, walk = self._checker.selection(project), self._caught_up()
        flow = engine.excerpt(walk, cells, read_data=selection.read_data)
        flow.wants_fixes = selection.wants_fixes
        yield from judged(flow, [each for each in selection.judges if rules(each[0].name)])
        yield from (Notice(str(self.path), message) for message in walk.walk.flow.notices)

    def _caught_up(self) -> CellWalk:
        project = self._checker.project(self.path)
        walk, self._walk = self._walk, None  # One that fails is not kept.
        if not walk:
            walk, self._asked = engine.cell_walk(self._source, project), Outcome()
        walk.walk.project = project
        with project.recording() as asked:
            for cell in self._source.cells[len(walk.cells) :]:
                self._add(walk, cell)
        asked.pop(("source", str(self.path)), None)
        self._asked.dependencies.update(each for each in asked.items() if each[0][0] in _OF_ONE_FILE)
        self._walk = walk
        return walk

    def _add(self, walk: CellWalk, cell: Cell) -> None:
        try:
            walk.add(cell, () if cell in self._unfinished else parse(self._source, cells=[cell]).blocks)
        except Exception:
            self._unfinished.add(cell)
            raise

    def _rests_on_a_lost_cell(self, finding: Finding) -> bool:
        """Then something of that cell has outlasted it, such as the first load of a file."""
        numbers = {cell.number for cell in self._source.cells}
        places = (finding.location, *(step.location for step in finding.trace))
        return any(at.path == str(self.path) and at.cell not in numbers for at in places)
