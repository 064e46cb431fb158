"""A walk that lasts as long as a kernel: it goes on with each new cell, and can take an old one back."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import libcst as cst

from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.droughts import Drought
from mlmistakes_lint.interpreter.following import Following
from mlmistakes_lint.interpreter.journal import Changes
from mlmistakes_lint.interpreter.modules import run_blocks
from mlmistakes_lint.interpreter.program import begin, define, uncalled, walk_alone
from mlmistakes_lint.interpreter.walker import Frame, Walker
from mlmistakes_lint.sources.cell import Cell
from mlmistakes_lint.sources.parsing.parse import Block
from mlmistakes_lint.values.moment import Event


@dataclass(slots=True)
class _Stretch:
    """The walk of a cell, or of one of its functions by itself."""

    cell: Cell
    alone: cst.CSTNode | None
    """That function."""
    events: list[Event] = field(default_factory=list)
    followed: set[cst.CSTNode] = field(default_factory=set)
    ran_other_files: bool = False


class CellWalk:
    def __init__(self, walk: Walker) -> None:
        self.walk = walk
        self._scope = begin(walk, "__main__")
        self._stretches: list[_Stretch] = []
        self._overwritten: dict[Cell, Changes] = {}
        """The states that each cell found in what it changed."""

    @property
    def cells(self) -> list[Cell]:
        return list(self._overwritten)

    def add(self, cell: Cell, body: Sequence[Block]) -> None:
        walk = self.walk
        self._renew_bounds()
        with walk.journal.keeping() as self._overwritten[cell]:
            if not body:
                return
            walk.frame = Frame(self._scope, body[0])
            with self._stretch(cell):
                define(walk, run_blocks(walk, body, self._scope, lazily=False))
                walk.semantics.finished(walk)
            for function in uncalled(walk):
                with self._stretch(cell, function.node):
                    walk_alone(walk, function, function.owner)

    def take_back(self, cell: Cell) -> bool:
        """Undo a cell on which no later one has built. False if it ran another file, which runs only once."""
        if any(each.ran_other_files for each in self._stretches if each.cell is cell):
            return False
        later = list(self._overwritten.values())[self.cells.index(cell) + 1 :]
        self.walk.journal.restore(self._overwritten.pop(cell), later)
        self._stretches = [each for each in self._stretches if each.cell is not cell]
        self.walk.flow.events = [event for each in self._stretches for event in each.events]
        return True

    def events(self, cells: Collection[Cell]) -> list[Event]:
        """Those of these cells, and of other files. A function that is called is judged by its calls."""
        kept: list[_Stretch] = []
        called: set[cst.CSTNode] = set()
        for each in reversed(self._stretches):
            if each.alone not in called:
                called |= each.followed
                if each.cell in cells or each.ran_other_files:
                    kept.append(each)
        return [event for each in reversed(kept) for event in each.events]

    def _renew_bounds(self) -> None:
        """They hold for each cell, or else a long session would use them up."""
        walk = self.walk
        walk.budget = bounds.STATEMENTS
        walk.followed.clear()
        walk.defined.clear()
        walk.flow.notices.clear()
        walk.forget(Following, Drought)

    @contextmanager
    def _stretch(self, cell: Cell, alone: cst.CSTNode | None = None) -> Iterator[None]:
        walk, flow = self.walk, self.walk.flow
        start, followed = len(flow.events), walk.followed.copy()
        yield
        events = flow.events[start:]
        origins = ((*each.at.callers, each.site)[0].block.source for each in events)
        far = any(source is not flow.source for source in origins)
        self._stretches.append(_Stretch(cell, alone, events, set(walk.followed - followed), far))
