"""The cells that a kernel has run, and which of those runs still count."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from math import inf

from mlmistakes_lint.ipython.failures import before_line
from mlmistakes_lint.ipython.names import Names, names_in
from mlmistakes_lint.sources.cell import Cell, clean

_WORD = re.compile(r"\w+")
_SHORT_SESSION, _LATEST = 250, 60
"""In statements."""
_ALIKE = 0.7
"""The share of its words that an edited cell keeps."""
_FEW_WORDS = 4


@dataclass(eq=False)
class Execution:
    """One run of one cell."""

    text: str
    cell: Cell
    """As far as it ran, under its execution count."""
    identity: Hashable
    """The same for each run of a cell."""
    builds_on_earlier: bool = False
    """It is only taken for a new version of an earlier cell, and may need what that did."""
    last_complete: "Execution | None" = None
    """If it raised, the last run of its cell that did not."""

    @property
    def is_complete(self) -> bool:
        return self.cell.text == self.text

    @cached_property
    def names(self) -> Names:
        return names_in(self.cell)

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.text)


class History:
    def __init__(self) -> None:
        self._runs: list[Execution] = []
        self.latest: dict[Hashable, Execution] = {}
        """The last run of each cell; the cell that ran last is the last here."""
        self._identities: dict[str, Hashable] = {}
        """By the front end's name for the cell."""

    @property
    def cell_count(self) -> int:
        return sum(bool(run.text) for run in self.latest.values())

    def add(self, number: int, text: str, cell_id: str | None = None, failed_at: int | None = None) -> None:
        """`failed_at` is the line that raised."""
        text = clean(text)
        ran = text if failed_at is None else before_line(text, failed_at)
        run = Execution(text, Cell(number, ran, displays=True), number)
        if cell_id in self._identities:
            run.identity = self._identities[cell_id]
        elif earlier := self._earlier_version(run):
            run.identity, run.builds_on_earlier = earlier.identity, earlier.text != text
        if cell_id:
            self._identities[cell_id] = run.identity
        self._append(run)

    def delete(self, cell_id: str) -> None:
        """A cell that is deleted is like one that is run again empty."""
        if cell_id in self._identities:
            self._append(Execution("", Cell(0, "", displays=True), self._identities.pop(cell_id)))

    def _append(self, run: Execution) -> None:
        self._runs.append(run)
        earlier = self.latest.pop(run.identity, None)
        if earlier and not run.is_complete:
            run.last_complete = earlier if earlier.is_complete else earlier.last_complete
        self.latest[run.identity] = run

    def _earlier_version(self, run: Execution) -> Execution | None:
        """Among the cells that no front end has named: the last with this text, or of which it is an edit."""
        named = set(self._identities.values())
        unnamed = [each for each in reversed(self.latest.values()) if each.identity not in named]
        same = (each for each in unnamed if each.text.strip() == run.text.strip())
        return next(same, None) or next((each for each in unnamed if _is_edit(each, run)), None)

    def standing(self) -> list[Execution]:
        """The last run of each cell, and earlier ones that made what other cells then used; oldest first."""
        if len(self._runs) == len(self.latest):
            return list(self._runs)
        modules = _imported(self._runs)
        first_use: dict[str, int] = {}
        replaced_at: dict[Hashable, int] = {}
        standing, kept = [], []
        for index, run in reversed(list(enumerate(self._runs))):
            names, end = run.names, replaced_at.get(run.identity, inf)
            made = names.made(modules)
            counts = self.latest[run.identity] is run or any(first_use.get(name, inf) < end for name in made)
            if counts:
                standing.append(run)
                for name in names.binds:
                    first_use.pop(name, None)
                first_use.update(dict.fromkeys(names.reads, index))
            if counts or end == inf:  # What a failed run has not replaced may yet be used.
                kept.append(run)
            if run.is_complete:
                replaced_at[run.identity] = index + run.builds_on_earlier
        self._runs = kept[::-1]
        return standing[::-1]


def near_the_last(runs: Sequence[Execution]) -> list[Execution]:
    """All of a short session; of a long one the latest runs, and those that made what they use."""
    sizes = [len(run.cell.program.lines) for run in reversed(runs)]
    if sum(sizes) <= _SHORT_SESSION:
        return list(runs)
    modules, needed, near = _imported(runs), set[str](), list[Execution]()
    for run, total in zip(reversed(runs), accumulate(sizes), strict=True):
        if not near or total <= _LATEST or not needed.isdisjoint(run.names.made(modules)):
            near.append(run)
            needed = (needed - run.names.binds) | run.names.reads
    return near[::-1]


def undisturbed(before: Sequence[Execution], now: Sequence[Execution]) -> list[Execution]:
    """Of the runs that stood before, those that still do, until one has used what a fallen one made."""
    modules, standing = _imported(before), set(now)
    gone, kept = set[str](), list[Execution]()
    for run in before:
        if run not in standing:
            gone |= run.names.made(modules)
        elif gone.isdisjoint(run.names.reads):
            kept.append(run)
            gone -= run.names.binds
        else:
            break
    return kept


def _imported(runs: Sequence[Execution]) -> set[str]:
    return {name for run in runs for name in run.names.imports}


def _is_edit(old: Execution, new: Execution) -> bool:
    """It keeps most words, and assigns the same variables or only adds a few words, as a lacking `df =`."""
    before, after = old.words, new.words
    rest = iter(after)
    adds = 0 < len(after) - len(before) <= _FEW_WORDS and all(word in rest for word in before)
    if not (adds or (new.names.binds and old.names.binds == new.names.binds)):
        return False
    return SequenceMatcher(None, before, after, autojunk=False).ratio() >= _ALIKE
