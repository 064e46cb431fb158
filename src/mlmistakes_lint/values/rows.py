"""Which rows a value holds: a dataset, and the cuts that led from it to here."""

from __future__ import annotations

import glob
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.moment import Event, Moment, tick
from mlmistakes_lint.values.sides import Interval, Test, rests_on_lists, sides_disjoint

if TYPE_CHECKING:
    from mlmistakes_lint.sources.positions.site import Site

SplitMethod = Literal["holdout", "fold", "sample", "slice", "mask", "filter", "item", "derived"]
DatasetKind = Literal["file", "bundled", "opaque", "made", "blank", "aggregate", "positions"]
Relation = Literal["same", "nested", "overlapping", "disjoint", "unknown"]
Role = Literal["train", "validation", "test"]

MAX_CUTS = 24
MAX_PARTS = 16
STORED = "stored"
"""The name of an item that a file keeps apart from its others, so that it cannot be a column beside them."""
ONE_ROW = "one row"
"""The name of a step through unknown code that was given no more than that."""


@dataclass(eq=False, slots=True)
class Dataset:
    """Where rows begin.

    `file` and `bundled` (shipped with a library) are loaded; `opaque` came from code that the walk did
    not follow; `made` is written out or drawn at random; `blank` is an array waiting to be filled;
    `aggregate` has one row for each group of another table; `positions` are row numbers.
    """

    site: Site
    kind: DatasetKind
    path: str | None = None
    """The file as the code spells it, with NUL for each part that is unknown."""
    role: Role | None = None
    """What its file name or its loader's arguments say that it is for."""
    load: Event | None = None
    """The call that read it."""
    role_basis: Basis = ()
    """The name that gave it its role, unless a library did."""
    source: str | None = None
    """What the rows are read from, spelled like `path`: a file, a folder, a query, or a library's
    dataset. Those of an `opaque` dataset are some of its rows, or were each made for one of them."""
    generated: bool = False
    """A library drew it at random, for a demonstration."""
    lost: str = ""
    """Why nothing is known of the rows, where the walk gave up on them."""
    largest: float = 0
    """The size of the largest number in rows that the code writes out."""
    is_a_parameter: bool = False
    """They are the argument of a function whose callers are not known."""
    received: bool = False
    """They came with a request or from a form, so they are new, and as their sender wrote them."""
    by_field: bool = False
    """It is one row that the code puts together, of values of which nothing is known."""
    pictures: bool = False
    """Its values are pixels, as they were decoded."""
    born: int = field(default_factory=tick)

    @property
    def loaded(self) -> bool:
        return self.kind in ("file", "bundled")

    def differs_from(self, other: Dataset) -> bool:
        """Whether the two are known to hold different rows."""
        if self is other:
            return False
        if self.received != other.received and (other if self.received else self).loaded:
            return True
        if "made" in (self.kind, other.kind):
            return all(each.loaded or each.kind == "made" for each in (self, other))
        if not (self.source and other.source):
            return False
        return not (_may_spell(self.source, other.source) or _may_spell(other.source, self.source))


@lru_cache(maxsize=1024)
def _may_spell(pattern: str, path: str) -> bool:
    """Whether a path with unknown parts may be the other one, from whichever folder."""
    escaped = glob.escape(pattern.lstrip("./")).replace("\0", "*")
    return fnmatchcase(path, escaped) or fnmatchcase(path, f"*[/\0]{escaped}")


@dataclass(eq=False, slots=True)
class Parting(Event):
    """Rows were parted.

    `holdout` and `fold` are a library's splits; they are in the record, as are slices that meet at a share
    of the length. The others are found through the cuts of the rows that they made: `sample` draws rows,
    `slice` takes them by position, `mask` by date or by a selection that the walk cannot read, `filter` by
    a column's values, and `item` is a key or an attribute of something that may be a table or a collection
    of tables. `derived` is whatever unknown code did to the rows.
    """

    method: SplitMethod
    name: str = ""
    random: bool = False
    respects: Literal["time", "groups", "unknown"] | None = None
    stratified: bool = False
    seed: Hashable = None
    share: float | None = None
    """The share of the rows that is on the test side, or in the sample, if known."""
    folds: int | None = None
    sides: int = 2
    by: tuple[Hashable, ...] = ()
    """The columns by which the rows were grouped, if it takes one group."""

    @property
    def positional(self) -> bool:
        """Repeating it on one of its own sides parts the rows anew."""
        return self.method in ("holdout", "fold", "sample", "slice", "item")


@dataclass(slots=True)
class Cut:
    """One side of a split. Cuts with equal keys part the same rows by the same criterion."""

    key: Hashable
    side: Hashable
    """0 or 1 (the side that the library calls the test side), an `Interval`, a `Test` or a name."""
    split: Parting = field(compare=False)
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._hash = hash((self.key, self.side))  # A side may name other rows, and so other cuts.

    def __hash__(self) -> int:
        return self._hash

    def is_by(self, column: Hashable) -> bool:
        """It tests the values of this column."""
        return isinstance(self.key, tuple) and self.key[0] == ("column", column)

    def singles_out(self, at: Moment) -> tuple[Hashable, ...]:
        """The columns in which it leaves one value, unless the passes of its loop have since been joined."""
        if not set(self.split.at.loops) <= set(at.loops):
            return ()
        criterion = self.key[0] if isinstance(self.key, tuple) else None
        if isinstance(self.side, Test) and self.side.operator == "==" and isinstance(criterion, tuple):
            return criterion[1:] if criterion[0] == "column" else ()
        return self.split.by

    @property
    def incidental(self) -> bool:
        """It says nothing about training and testing unless the other side is used too."""
        return self.split.method in ("filter", "item")

    @property
    def deliberate(self) -> bool:
        """The code is seen to part rows here, in a way that may serve for testing."""
        return self.split.method not in ("filter", "item", "derived")


class Part(NamedTuple):
    dataset: Dataset
    cuts: tuple[Cut, ...] = ()

    @property
    def deliberate_cuts(self) -> list[Cut]:
        return [cut for cut in self.cuts if cut.deliberate]

    def doubts(self, since: int = 0) -> Basis:
        """What is guessed about the steps through unknown code that the rows took after a time."""
        derived = (cut.split for cut in self.cuts if cut.split.method == "derived")
        return tuple(guess for each in derived if each.time > since for guess in each.at.basis)

    def parted_by(self, other: Part) -> Cut | None:
        """The cut of this part that keeps it clear of `other`."""
        return next((mine for mine, _ in self._parting(other)), None)

    def why_parted(self, other: Part) -> Basis | None:
        """What it rests on that a cut keeps it clear of `other`; None if none does."""
        for mine, theirs in self._parting(other):
            lists = Guess(mine.split.site, "the two sides are picked by lists that share no value")
            return mine.split.at.basis + ((lists,) if rests_on_lists(mine.side, theirs.side) else ())
        return None

    def _parting(self, other: Part) -> Iterator[tuple[Cut, Cut]]:
        # Two cuts that both parts took, such as the ends of a band, do not part them.
        return ((a, b) for a, b in self._opposed(other) if b not in self.cuts or a not in other.cuts)

    @property
    def impossible(self) -> bool:
        """It took two sides of one split."""
        return any(self._opposed(self))

    def _opposed(self, other: Part) -> Iterator[tuple[Cut, Cut]]:
        for mine in self.cuts:
            for theirs in other.cuts:
                if mine.key == theirs.key and sides_disjoint(mine.side, theirs.side):
                    yield mine, theirs

    def disjoint(self, other: Part) -> bool:
        if self.dataset is not other.dataset:
            return self.dataset.differs_from(other.dataset)
        return self.why_parted(other) == ()

    def covers(self, other: Part) -> bool:
        """Whether this holds all of `other`, incidental filters aside."""
        return (
            self.dataset is other.dataset
            and all(cut.incidental or cut in other.cuts or _spans(cut, other) for cut in self.cuts)
            and (not self.cuts or self.cuts is other.cuts or self.parted_by(other) is None)
        )


def _spans(cut: Cut, other: Part) -> bool:
    return isinstance(cut.side, Interval) and any(
        cut.key == theirs.key and isinstance(theirs.side, Interval) and cut.side.contains(theirs.side)
        for theirs in other.cuts
    )


class Rows(tuple[Part, ...]):
    """A union of parts. Empty for a value that has no rows, such as a mean."""

    __slots__ = ()

    @staticmethod
    def of(dataset: Dataset) -> Rows:
        return Rows((Part(dataset),))

    @staticmethod
    def union(many: Iterable[Rows]) -> Rows:
        parts = list(dict.fromkeys(part for rows in many for part in rows))[:MAX_PARTS]
        joined = Rows(dict.fromkeys(_rejoined(part, parts) for part in parts))
        return Rows.union([joined]) if 1 < len(joined) < len(parts) else joined

    @property
    def datasets(self) -> list[Dataset]:
        return [self[0].dataset] if len(self) == 1 else list(dict.fromkeys([part.dataset for part in self]))

    @property
    def cuts(self) -> list[Cut]:
        if len(self) == 1 and len(self[0].cuts) < 2:
            return list(self[0].cuts)
        return list(dict.fromkeys([cut for part in self for cut in part.cuts]))

    def cut(self, criterion: Hashable, side: Hashable, split: Parting) -> Rows:
        """Take one side. Cutting twice by one criterion gives two different splits, by their depth."""
        parts = []
        for dataset, cuts in self:
            alike = (cut.split.method == split.method and cut.split is not split for cut in cuts)
            depth = sum(alike) if split.positional else 0
            cut = Cut((criterion, depth), side, split)
            full = len(cuts) >= MAX_CUTS and (cut.incidental or len(cuts) >= 2 * MAX_CUTS)
            parts.append(Part(dataset, cuts if full or cut in cuts else (*cuts, cut)))
        possible = [part for part in parts if not part.impossible] if len(parts) > 1 else parts
        return Rows(dict.fromkeys(possible or parts))

    def derived(self, at: Moment, doubt: str, *, singly: bool = False) -> Rows:
        """Rows that are taken to be some of these, though `doubt` is not known. `singly`: of one row."""
        guess = Guess(
            at.site, f"the rows that come out are among those that went in; it is not known {doubt}"
        )
        return self.cut(object(), 1, Parting(at.assuming(guess), "derived", ONE_ROW * singly))

    def extended(self, cuts: Iterable[Cut]) -> Rows:
        """Apply cuts that were made on other rows, such as on the row numbers."""
        added = tuple(cuts)
        return Rows(Part(dataset, tuple(dict.fromkeys(old + added))) for dataset, old in self)

    def without(self, cuts: Iterable[Cut]) -> Rows:
        removed = set(cuts)
        parts = (Part(dataset, tuple(c for c in old if c not in removed)) for dataset, old in self)
        return Rows(dict.fromkeys(parts))

    def one_group(self, at: Moment) -> tuple[Hashable, ...]:
        """The columns by which these are any one of several groups, as in the body of a loop over them."""
        varying = (
            cut for cut in self.cuts if cut.split.by or any(each.symbolic for each in cut.split.at.loops[-1:])
        )
        return tuple(name for cut in varying for name in cut.singles_out(at))

    def doubts(self, since: int = 0) -> Basis:
        return tuple(guess for part in self for guess in part.doubts(since))

    def relation(self, other: Rows) -> Relation:
        """How the two sets of rows stand to each other, as far as that is known."""
        if self.disjoint(other):
            return "disjoint"
        if self.covers(other) or other.covers(self):
            return "same" if self.same(other) else "nested"
        return "overlapping" if self.reaches(other) else "unknown"

    def disjoint(self, other: Rows) -> bool:
        """Whether they are known to share no row: they are two sides of one cut, or of files that differ."""
        return bool(self and other) and all(mine.disjoint(theirs) for mine in self for theirs in other)

    def parted_by(self, other: Rows) -> Cut | None:
        """The first cut of these rows that keeps them clear of `other`."""
        cuts = (a.parted_by(b) for a in self for b in other if a.dataset is b.dataset)
        return next(filter(None, cuts), None)

    def covers(self, other: Rows) -> bool:
        """Whether these hold all of `other`."""
        return bool(other) and all(any(mine.covers(theirs) for mine in self) for theirs in other)

    def reaches(self, other: Rows) -> bool:
        """Whether these certainly share rows with `other`, because one holds a part of the other."""
        return any(mine.covers(theirs) or theirs.covers(mine) for mine in self for theirs in other)

    def same(self, other: Rows) -> bool:
        return self == other or (self.covers(other) and other.covers(self))

    def related(self, other: Rows) -> bool:
        return any(mine.dataset is theirs.dataset for mine in self for theirs in other)


NO_ROWS = Rows()


def _rejoined(part: Part, parts: list[Part]) -> Part:
    """The parent of `part` if the other side of its last cut is among `parts`."""
    if part.cuts and part.cuts[-1].side in (0, 1) and part.cuts[-1].split.sides == 2:
        *before, last = part.cuts
        if Part(part.dataset, (*before, Cut(last.key, last.side == 0, last.split))) in parts:
            return Part(part.dataset, tuple(before))
    return part
