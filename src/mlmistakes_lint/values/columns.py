"""Which columns a value holds, and what each of them came from."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Literal, NamedTuple

from mlmistakes_lint.values.growing import shared, union_of, with_entry
from mlmistakes_lint.values.moment import Event, Moment

Marks = frozenset[Event]
NO_MARKS: Marks = frozenset()
_MARKS = attrgetter("marks")
Extent = Literal["all", "numeric"]


class Position(NamedTuple):
    """The name of a column that was picked by number, from the table `view` less its `dropped`."""

    number: int
    view: object
    dropped: frozenset[Hashable]


class Origin(NamedTuple):
    """The identity of a column's values. It survives whatever is done to each value alone."""

    name: Hashable
    version: object = None
    """None for the column as it was loaded; else the event that made these values."""


UNKNOWN = "unknown"


class Transform(NamedTuple):
    """A change of scale or of kind: `log`, `softmax`, `labels`, or `scaled` by the step `by`."""

    name: str
    by: Event
    optional: bool = False
    """Only settings decide whether it is made, so it is still known, by its guard, where the paths meet."""


def unknown_form(at: Moment) -> tuple[Transform, ...]:
    """Stands for whatever came before the transforms that are known."""
    return (Transform(UNKNOWN, Event(at)),)


class Column(NamedTuple):
    origin: Origin | None = None
    reads: frozenset[Origin] = frozenset()
    """The other columns that each value was computed from, in its own row."""
    marks: Marks = NO_MARKS
    form: tuple[Transform, ...] | None = ()
    """The transforms that have not been undone, oldest first; None after arithmetic."""
    view: object = None
    """The table that it was read from: see `Columns.views`."""
    sure: bool = True
    """False if a selection that the walk could not read may have removed it."""
    dated: bool = False
    constant: Hashable = None
    """The value of every row, in a one-item tuple, if one was assigned."""

    @property
    def inputs(self) -> frozenset[Origin]:
        return self.reads | {self.origin} if self.origin and self.origin.name is not None else self.reads

    def marked(self, marks: Marks) -> Column:
        return self if marks <= self.marks else self._replace(marks=self.marks | marks)

    def anonymous(self) -> Column:
        """What is left when the values stop being their own row's: only the marks."""
        return Column(marks=self.marks, form=None, sure=self.sure)


def blend(columns: Iterable[Column]) -> Column:
    """One column computed from several."""
    columns = list(columns)
    if len(columns) == 1:
        return columns[0]
    forms = {column.form for column in columns}
    return Column(
        reads=frozenset().union(*[column.inputs for column in columns if column.sure]),
        marks=NO_MARKS.union(*[column.marks for column in columns]),
        form=forms.pop() if len(forms) == 1 else None,
    )


class Columns(NamedTuple):
    """The columns known by name and, if `rest` is set, all others except the `dropped`."""

    named: Mapping[Hashable, Column]
    rest: Column | None = None
    dropped: frozenset[Hashable] = frozenset()
    views: Mapping[object, Extent] = {}
    """The earlier tables whose columns (all, or the numeric ones) are here unless dropped."""
    span: tuple[object, int, int | None] | None = None
    """The view that these were sliced from by number, with the slice's start and stop."""
    picked: Column | None = None
    """What these are in the table that they were picked from, by a key whose value is not known."""

    @staticmethod
    def all_of(view: object, version: object = None, marks: Marks = NO_MARKS) -> Columns:
        return Columns({}, Column(Origin(None, version), marks=marks, view=view), views={view: "all"})

    @staticmethod
    def one(column: Column, name: Hashable = None) -> Columns:
        return Columns({name: column})

    def each(self) -> Iterator[Column]:
        yield from self.named.values()
        if self.rest is not None:
            yield self.rest

    @property
    def single(self) -> Column | None:
        return next(iter(self.named.values())) if self.rest is None and len(self.named) == 1 else None

    @property
    def marks(self) -> Marks:
        if not self.named:
            return self.rest.marks if self.rest else NO_MARKS
        if len(self.named) == 1:
            (column,) = self.named.values()
            marks = column.marks
        else:
            marks = union_of(self.named, _MARKS)
        return marks | self.rest.marks if self.rest and self.rest.marks else marks

    def blended(self) -> Column:
        if not self.named and self.rest is not None:
            return self.rest._replace(origin=None)
        return blend(self.each())

    def get(self, name: Hashable) -> Column:
        column = self.named.get(name)
        if column is not None:
            return column if column.sure else column._replace(sure=True)
        if self.rest is None:
            return self.single or Column(marks=self.marks, form=None)
        origin = self.rest.origin
        return self.rest._replace(origin=origin and Origin(name, origin.version), sure=True)

    def select(self, names: Iterable[Hashable]) -> Columns:
        return Columns({name: self.get(name) for name in names})

    def put(self, name: Hashable, column: Column) -> Columns:
        return self._replace(named=with_entry(self.named, name, column))

    def put_all(self, columns: Mapping[Hashable, Column]) -> Columns:
        if len(columns) == 1:
            return self.put(*next(iter(columns.items())))
        return self._replace(named={**self.named, **columns})

    def drop(self, names: Iterable[Hashable]) -> Columns:
        gone = frozenset(names)
        named = {name: column for name, column in self.named.items() if name not in gone}
        return self._replace(named=named, dropped=self.dropped | gone, span=None)

    def by_name(self) -> Columns:
        """The same, sorted."""
        return self._replace(named=dict(sorted(self.named.items(), key=lambda item: str(item[0]))))

    def map(self, change: Callable[[Column], Column]) -> Columns:
        named = shared({name: change(column) for name, column in self.named.items()})
        return Columns(named, self.rest and change(self.rest), self.dropped, self.views, self.span)

    def marked(self, marks: Marks) -> Columns:
        return self.map(lambda column: column.marked(marks)) if marks else self

    def some(self, *, numeric: bool = False) -> Columns:
        """An unknown selection of these columns, or the numeric ones."""
        view = object()
        named = {name: column._replace(sure=numeric and column.sure) for name, column in self.named.items()}
        rest = (self.rest or Column(form=self.blended().form))._replace(view=view)
        views: dict[object, Extent] = dict.fromkeys(self.views if numeric else (), "numeric")
        return Columns(named, rest, self.dropped, {**views, view: "all"})

    def renewed(self, version: object) -> Columns:
        """Columns of the same names whose values are no longer their own row's, as after a shift."""
        view = object()

        def renew(name: Hashable, old: Column) -> Column:
            return old._replace(origin=Origin(name, version), reads=frozenset(), view=view, constant=None)

        named = {name: renew(name, column) for name, column in self.named.items()}
        return Columns(named, self.rest and renew(None, self.rest), self.dropped, {view: "all"})

    def mixed(self) -> Columns:
        """Unknown new columns, each computed from all of these."""
        view, whole = object(), self.blended()
        rest = Column(Origin(None, view), whole.inputs, whole.marks, whole.form, view)
        return Columns({}, rest, views={view: "all"})

    def beside(self, other: Columns) -> Columns:
        """These and `other` side by side, or the same columns of two stacked tables."""
        named = dict(self.named)
        for name, column in other.named.items():
            mine = named.get(name)
            if mine is not None and (name is None or mine.origin != column.origin):
                named[name if name is not None else object()] = column.marked(mine.marks)
            else:
                named[name] = mine.marked(column.marks) if mine else column
        rest = self.rest.marked(other.rest.marks) if self.rest and other.rest else self.rest or other.rest
        return Columns(named, rest, self.dropped | other.dropped, {**other.views, **self.views})

    def extent_of(self, column: Column) -> Extent | None:
        """Whether the unnamed columns include `column`: certainly, if it is numeric, or not for sure."""
        origin = column.origin
        if origin is None or origin.name is None or self.rest is None or self.rest.origin is None:
            return None
        if isinstance(origin.name, Position):
            return "all" if self._holds_position(origin.name, column.view) else None
        if origin.name in self.dropped or origin.name in self.named:
            return None
        return self.views.get(column.view) if origin.version == self.rest.origin.version else None

    def _holds_position(self, position: Position, view: object) -> bool:
        if position.dropped != self.dropped:
            others = all(type(name) is int and name != position.number for name in self.dropped)
            is_label = position.number >= 0 and not position.dropped
            return others and is_label and self.views.get(view) == "all"
        if self.span is None:
            return self.views.get(view) == "all"
        sliced, start, stop = self.span
        if sliced is not view or start < 0:
            return False
        if position.number < 0:
            return stop is None and position.number == -1
        return start <= position.number and (stop is None or position.number < stop)
