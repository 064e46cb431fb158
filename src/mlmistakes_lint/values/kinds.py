"""The abstract values that the walk computes with.

Mutable values are shared, as in Python, so that aliases see each other's changes. They change only
through the walk's journal, which can take a branch's changes back.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.columns import NO_MARKS, Columns, Marks
from mlmistakes_lint.values.moment import Loop, tick
from mlmistakes_lint.values.paths import Guard
from mlmistakes_lint.values.rows import Dataset, DatasetKind, Parting, Rows
from mlmistakes_lint.values.table import Table
from mlmistakes_lint.values.tensors import PLAIN, Tensor

if TYPE_CHECKING:
    from mlmistakes_lint.sources.positions.site import Site

HOLE = "\0"
"""Stands for an unknown part of a string."""
MAX_CONTENTS = 10_000
MOST_ITEMS = 2048

Kind = Literal["frame", "series", "array", "index", "mask"]


@dataclass(eq=False)
class Const(Value):
    """None, a bool, a number, a string or a path."""

    value: Any


class Length(Const):
    """The length of a known list; a range of it is worth walking item by item."""


NONE = Const(None)


@dataclass(eq=False)
class Text(Value):
    """A string or path with holes."""

    pattern: str
    spelling: str = ""
    """The pattern with the names of the settings that fill its holes."""


@dataclass(eq=False)
class Number(Value):
    """`scale * base + offset`, for an unknown `base`: a loop's counter, a table's length..."""

    base: Hashable
    scale: float = 1
    offset: float = 0
    loop: Loop | None = None
    """The loop that it changes with."""
    consecutive: bool = False
    """It moves by one on each pass."""


@dataclass(eq=False)
class Slice(Value):
    start: Value | None
    stop: Value | None
    step: Value | None = None

    @property
    def whole(self) -> bool:
        return self.start is None and self.stop is None and self.step is None


class Items(NamedTuple):
    values: tuple[Value, ...]
    exact: bool = True
    """False: any number of items like these."""

    def bounded(self) -> Items:
        """Of too many, each distinct one once, and constants last."""
        if len(self.values) <= MOST_ITEMS:
            return self
        distinct = sorted(dict.fromkeys(self.values), key=lambda value: isinstance(value, Const))
        return Items(tuple(distinct[:MOST_ITEMS]), exact=False)


@dataclass(eq=False)
class Seq(Mutable):
    """A list, tuple, set, range or generator."""

    items: Items
    kind: Literal["list", "tuple", "set", "range", "array"] = "list"
    site: Site | None = None
    born: int = field(default_factory=tick)
    keys: tuple[Hashable, ...] = ()
    """What its items are called, if it may also be a dict of them, as a batch may."""

    @staticmethod
    def of(values: Iterable[Value], *, exact: bool = True) -> Seq:
        return Seq(Items(tuple(values), exact))

    def parts(self) -> Iterable[Value]:
        return self.items.values

    def constants(self) -> list[Any] | None:
        values = [item.value for item in self.items.values if isinstance(item, Const)]
        return values if self.items.exact and len(values) == len(self.items.values) else None


@dataclass(eq=False)
class Span(Value):
    """A range that is too long, or not known well enough, to list."""

    start: Value
    stop: Value
    step: Value


@dataclass(eq=False)
class Map(Mutable):
    """A dict. An entry whose key is not constant is filed under the key's abstract value."""

    entries: dict[Hashable, Value]
    sites: dict[Hashable, Site] = field(default_factory=dict)
    """Where each entry's value is written."""
    born: int = field(default_factory=tick)
    name: str = ""
    """Set if it holds settings. Then its keys are attributes too, and it may hold more than is listed."""

    @property
    def exact(self) -> bool:
        return not any(isinstance(key, Value) for key in self.entries)

    def parts(self) -> Iterable[Value]:
        return self.entries.values()


@dataclass(eq=False)
class Either(Value):
    """One of several values, each on the paths of its guard."""

    options: tuple[Value, ...]
    guards: tuple[Guard, ...]

    def parts(self) -> Iterable[Value]:
        return self.options

    def guarded(self) -> list[tuple[Guard, Value]]:
        return list(zip(self.guards, self.options, strict=True))


@dataclass(eq=False)
class Ref(Value):
    """Something imported from outside the project, by its dotted name."""

    name: str


class Pick(NamedTuple):
    """A cut that a mask will make in whatever it selects from."""

    criterion: Hashable
    side: Hashable
    split: Parting


class Implied(Pick):
    """An earlier cut that the picked keys went through. The other keys may be on either side of it."""

    __slots__ = ()


@dataclass(eq=False)
class Data(Mutable):
    """A table, column, array or number, or (with no `kind`) anything that the walk cannot name."""

    table: Table
    kind: Kind | None = None
    picks: tuple[Pick, ...] = ()
    owner: tuple[Data, Hashable] | None = None
    """The frame and the name, if this is one of its columns."""
    members: dict[Hashable, Value] = field(default_factory=dict)
    tensor: Tensor = PLAIN
    born: int = field(default_factory=tick)
    constructed: bool = False
    """A class that nothing describes made it, so it is not None, a number or a string."""
    made_by: str = ""
    """The dotted name of the unknown class or function that gave it."""
    taken_at: Site | None = None
    """The subscript or attribute that took it from a frame."""

    @staticmethod
    def new(site: Site, source: DatasetKind = "opaque", kind: Kind | None = None) -> Data:
        return Data(Table.of(Dataset(site, source)), kind)

    @staticmethod
    def lost(site: Site, why: str) -> Data:
        """Something that the walk has given up on."""
        return Data(Table.of(Dataset(site, "opaque", lost=why)))

    @staticmethod
    def summary(marks: Marks = NO_MARKS) -> Data:
        return Data(Table.summary(marks), "array")

    @property
    def unknown(self) -> bool:
        """Nothing at all is known about it."""
        table = self.table
        if self.kind is not None or not table.made_of("opaque") or table.columns.marks:
            return False
        cuts = table.rows[0].cuts
        return not cuts or all(cut.incidental for cut in cuts)


class Selection(NamedTuple):
    columns: Columns | None
    """The table whose column names these are."""
    without: frozenset[Hashable] = frozenset()
    extent: Literal["all", "numeric", "some"] = "all"
    marks: Marks = NO_MARKS
    """What chose them."""


@dataclass(eq=False)
class Names(Mutable):
    """Some of a table's column names, a test that picks them, or (`one`) any one of them."""

    selection: Selection
    one: bool = False
    born: int = field(default_factory=tick)


class Reading(NamedTuple):
    """The dataset object that arrays were read from, as it was then."""

    source: Value
    attributes: tuple[Value, ...]
    rows: Rows


@dataclass(eq=False)
class Bundle(Value):
    """Arrays that share their rows and travel together: a dataset object, a loader, a `DMatrix`."""

    fields: tuple[Data, ...]
    over: Value | None = None
    """What a subset, a loader or a generator draws from."""
    reading: Reading | None = None
    keys: tuple[Hashable, ...] = ()
    """The names of the fields, if each example is a dict."""

    def parts(self) -> Iterable[Value]:
        return self.fields

    def holding(self, tables: Iterable[Table]) -> Bundle:
        """With other rows of the same arrays."""
        pairs = zip(tables, self.fields, strict=True)
        return replace(self, fields=tuple(Data(table, "array", tensor=old.tensor) for table, old in pairs))


def contents(value: Value, depth: int = 3) -> Iterator[Value]:
    """The value and what it contains, to a bounded depth and number."""
    parts = value.parts() if depth else ()
    if not parts:
        return iter((value,))
    return islice(chain((value,), parts if depth == 1 else _unfolded(parts, depth - 1)), MAX_CONTENTS)


def _unfolded(values: Iterable[Value], depth: int) -> Iterator[Value]:
    for value in values:
        yield value
        if parts := value.parts():
            yield from parts if depth == 1 else _unfolded(parts, depth - 1)


def marks_in(*values: Value) -> Marks:
    """The marks on any data in these values."""
    marks = NO_MARKS
    for value in values:
        for part in contents(value):
            if isinstance(part, Data):
                marks |= part.table.columns.marks
            elif isinstance(part, Names):
                marks |= part.selection.marks
    return marks


def text_of(value: Value | None) -> str:
    """The value as a string, with a hole for what is unknown."""
    if isinstance(value, Const):
        return str(value.value)
    return value.pattern if isinstance(value, Text) else HOLE


def key_of(value: Value) -> Hashable:
    """Equal for values that are known to be equal."""
    if isinstance(value, Const):
        constant: Hashable = value.value
        return constant
    if isinstance(value, Number):
        return (value.base, value.scale, value.offset)
    if isinstance(value, Ref):
        return (Ref, value.name)
    if isinstance(value, Seq) and value.items.exact:
        return tuple(key_of(item) if not isinstance(item, Seq) else item for item in value.items.values)
    return value
