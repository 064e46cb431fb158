"""Turns any value into data, and derives new data from old. Every handler stands on this."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Applied, Mention
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dialects import replay
from mlmistakes_lint.libraries.origins import origin_of
from mlmistakes_lint.libraries.tables.packages import REQUEST
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import NO_MARKS, Column, Columns, Marks, Origin, Transform, blend
from mlmistakes_lint.values.joins import as_one
from mlmistakes_lint.values.kinds import (
    NONE,
    Bundle,
    Const,
    Data,
    Either,
    Kind,
    Map,
    Names,
    Number,
    Ref,
    Seq,
    Span,
    Text,
    contents,
    marks_in,
)
from mlmistakes_lint.values.marks import (
    Adjusted,
    Adjustment,
    Assigned,
    Doubted,
    Joined,
    Statistic,
    Supposed,
    Thinned,
)
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import ONE_ROW, Dataset, Rows
from mlmistakes_lint.values.table import Table, of_type

_DEEPEST = 4
"""Dicts within dicts are read no deeper, since one may hold itself."""


@dataclass(eq=False)
class OneRow(Value):
    """The context of a function that is applied to each of these rows. Its lists hold parts of that row."""

    rows: Rows


def as_data(walk: Walker, value: Value | None, site: Site, depth: int = _DEEPEST) -> Data:
    if isinstance(value, Data):
        return value
    if isinstance(value, Bundle):
        return value.fields[0]
    if isinstance(value, Either):
        options = [as_data(walk, each, site, depth) for _, each in walk.options(value) if each is not NONE]
        return as_one(options, walk.at(site))
    if isinstance(value, Span) or (isinstance(value, Seq) and value.kind == "range"):
        return Data.new(site, "positions", "index")
    if isinstance(value, Seq):
        return _gathered(walk, value, site)
    if isinstance(value, Map):
        return frame_of(walk, value, site, depth)
    if _is_of_a_request(value):
        return received(site)
    if isinstance(value, Const | Number | Text | Names | Ref):
        return Data.summary(marks_in(value))
    array = replay(walk, site, value, "__array__") if isinstance(value, Instance) else None
    return array if isinstance(array, Data) else Data.new(site)


def _is_of_a_request(value: Value | None) -> bool:
    return isinstance(value, Ref) and value.name.startswith(REQUEST)


def received(site: Site) -> Data:
    """Whatever a client or a form has sent."""
    return Data(Table.of(Dataset(site, "opaque", received=True)))


def is_received(value: Value | None) -> bool:
    return isinstance(value, Data) and _is_as_received(value.table)


def _is_as_received(table: Table) -> bool:
    sent = bool(table.rows) and all(part.dataset.received for part in table.rows)
    return sent and not table.rows.doubts() and all(column.form == () for column in table.columns.each())


def has_rows(table: Table) -> bool:
    """It holds the user's rows, rather than a summary of them or nothing yet."""
    return bool(table.rows) and not table.made_of("blank", "aggregate")


def any_row(table: Table) -> Table:
    """Any one row of the table, as in the body of a loop over it."""
    return table._replace(grain="row") if table.rows else table


def in_its_place(row: Table, since: int) -> Table:
    """One item of a list or a dataset. Whatever unknown code has made of a single row since a time, it still
    stands for that row; only its values are in doubt."""
    steps = [cut for cut in row.rows.cuts if cut.split.name == ONE_ROW and cut.split.time > since]
    if not steps or row.grain != "row":
        return row
    doubts = (Doubted(cut.split.at) for cut in steps)
    return row._replace(rows=row.rows.without(steps)).knowing(*doubts, Thinned(steps[0].split.at))


def marks_of(table: Table, kind: type[Event]) -> Marks:
    """A table's marks of one kind, ready to be put on another."""
    return frozenset(table.marks(kind))


def only(marks: Marks, *kinds: type[Event]) -> Marks:
    """Those of the marks that are of these kinds."""
    return marks and frozenset([mark for mark in marks if isinstance(mark, kinds)])


def with_form(table: Table, form: tuple[Transform, ...] | None) -> Table:
    """Every column in one form; None if it is no longer known."""
    return table.having(table.columns.map(lambda column: column._replace(form=form)))


def _gathered(walk: Walker, sequence: Seq, site: Site) -> Data:
    """A list as an array: of rows taken one by one, of whole columns, or of new rows."""
    tables = [part.table for part in contents(sequence) if isinstance(part, Data)]
    singles = [table for table in tables if table.grain == "row"]
    marks = marks_in(sequence)
    facts = NO_MARKS.union(*[table.facts for table in tables])
    if (tables or any(map(_is_of_a_request, sequence.parts()))) and all(map(_is_as_received, tables)):
        return Data(received(site).table.marked(marks), "array")
    if singles:
        first = singles[0]
        columns = first.columns if len(tables) == 1 else Columns({}, Column(marks=marks, form=None))
        rows = Rows.union(table.rows for table in singles)
        is_one_row = any(isinstance(each, OneRow) and each.rows.covers(rows) for each in walk.contexts)
        return Data(Table(rows, columns, facts, first.order, "row" if is_one_row else "rows"), "array")
    if tables and sequence.items.exact and all(_are_aligned(table, tables[0]) for table in tables):
        return Data(side_by_side(tables), "array")
    dataset = Dataset(
        site, "opaque" if any(table.rows for table in tables) or not sequence.items.exact else "made"
    )
    dataset.source = origin_of(walk, sequence)
    dataset.largest, dataset.by_field = _largest(sequence), _is_one_row(sequence)
    return Data(Table(Rows.of(dataset), Columns.all_of(dataset, marks=marks), facts), "array")


def _is_one_row(written: Seq) -> bool:
    """`[[a, b]]`, `[{"a": a, "b": b}]` or `[a, b, c]`, where some field is taken just as it came."""
    outer = written.items.values
    inner = outer[0] if len(outer) == 1 and isinstance(outer[0], Seq | Map) else written
    fields = list(inner.parts())
    if not written.items.exact or len(fields) < 2 + (inner is written):
        return False
    data = [each for each in fields if isinstance(each, Data)]
    unknown = [each.table for each in data if each.kind is None and not each.table.columns.marks]
    plain = [each for each in unknown if each.columns.blended().form == () or each.rows.doubts()]
    sets = any(each.lost or each.role for one in data for each in one.table.rows.datasets)
    return bool(plain) and not sets and not any(isinstance(each, Seq | Map) for each in fields)


def _largest(written: Value) -> float:
    numbers = (part.value for part in contents(written) if isinstance(part, Const))
    return max((abs(each) for each in numbers if isinstance(each, int | float)), default=0)


def _are_aligned(table: Table, first: Table) -> bool:
    """The same rows, or the same side of a split of another input."""
    cuts = table.rows.cuts
    return has_rows(table) and (table.rows == first.rows or (bool(cuts) and cuts == first.rows.cuts))


def main_table(tables: Sequence[Table]) -> Table:
    """The first that has rows, or else the first."""
    return next(filter(has_rows, tables), tables[0])


def side_by_side(tables: Sequence[Table]) -> Table:
    main = main_table(tables)
    columns = main.columns
    for table in tables:
        columns = columns if table is main else columns.beside(table.columns)
    facts = NO_MARKS.union(*[table.facts for table in tables])
    return main._replace(columns=columns, facts=facts)


def frame_of(walk: Walker, mapping: Map, site: Site, depth: int = _DEEPEST) -> Data:
    """A frame from a dict of columns."""
    given = {
        name: as_data(walk, value, site, depth - 1).table
        for name, value in (mapping.entries.items() if depth else ())
    }
    main = next((table for table in given.values() if has_rows(table) and not table.made_of("made")), None)
    named = {
        name: assigned(walk, name, table, mapping.sites.get(name, site)) for name, table in given.items()
    }
    facts = NO_MARKS.union(*[table.facts for table in given.values()])
    base = main or Table.of(Dataset(site, "made", largest=_largest(mapping)))
    if _is_as_received(base):
        base = received(site).table  # Its fields make up one row.
    return Data(base._replace(columns=Columns(named), facts=facts), "frame")


def assigned(walk: Walker, name: Hashable, table: Table, site: Site) -> Column:
    """The column that results when a table's values are stored under a name."""
    column = table.columns.blended()
    if column.origin and column.origin.name == name:
        return column._replace(sure=True)
    mark = Assigned(walk.at(site), name, column.inputs)
    origin = column.origin if column.origin and column.origin.name is not None else Origin(name, mark)
    return column._replace(origin=origin, marks=column.marks | {mark}, sure=True)


def derived(data: Data, columns: Columns, kind: Kind | None = None) -> Data:
    return Data(data.table.having(columns), kind or data.kind)


def change(walk: Walker, data: Data, table: Table) -> None:
    """Change data in place; a column changes in its frame too."""
    walk.journal.set(data, "table", table)
    if data.owner:
        frame, name = data.owner
        if name is None:
            change(walk, frame, frame.table.marked(table.columns.marks - frame.table.columns.marks))
        else:
            columns = frame.table.columns.put(name, table.columns.blended())
            change(walk, frame, frame.table.having(columns).knowing(*table.facts))


def result_of(walk: Walker, call: Call, data: Data, table: Table) -> Value:
    """What a copying method gives: a copy, or None after `inplace=True`."""
    inplace = call.constant(None, "inplace", default=False)
    if inplace is True or (inplace is ... and "inplace" in call.kwargs):
        change(walk, data, table)
        return NONE if inplace is True else data
    return Data(table, data.kind)


def pending(marks: Marks) -> list[Statistic]:
    """The statistics among the marks: values that have not yet filled or scaled anything."""
    return of_type(marks, Statistic)


def adjusting(walk: Walker, table: Table, marks: Marks, how: Adjustment, site: Site) -> Marks:
    """The marks that `table` gains when a value with these marks fills or scales it."""
    statistics = pending(marks)
    if not statistics or not has_rows(table):
        return marks
    adjusted = [Adjusted(walk.at(site), statistic, how) for statistic in statistics]
    for mark in adjusted:
        walk.record(Applied(mark.at, mark, table))
    return marks.difference(statistics).union(adjusted)


def column_names(value: Value | None) -> list[Hashable] | None:
    """The names in a string or a list of strings; None unless all are known."""
    if isinstance(value, Const):
        return [value.value]
    return value.constants() if isinstance(value, Seq) else None


def first_name(value: Value | None) -> Hashable:
    names = column_names(value)
    return names[0] if names else None


def is_string(value: Value | None) -> TypeGuard[Const]:
    return isinstance(value, Const) and isinstance(value.value, str)


def all_strings(names: Sequence[Hashable]) -> bool:
    """Columns are asked for by name, not by number."""
    return all(isinstance(name, str) for name in names)


def mention(walk: Walker, table: Table, names: Sequence[Hashable], how: str, site: Site) -> None:
    for name in names:
        if isinstance(name, str):
            joins = tuple(each for each in of_type(table.facts, Joined) if name in each.keys)
            walk.record(Mention(walk.at(site), table.rows, name, how, joins))


def own_name(table: Table) -> Hashable:
    """The name of a table's only column."""
    return next(iter(table.columns.named)) if table.columns.single else None


def along_columns(call: Call, position: int | None = 0) -> bool | None:
    """Whether `axis` says to work within each row; None if that is unknown."""
    axis = call.arg(position, "axis", "dim")
    axes = [None] if axis is None else column_names(axis)
    return None if axes is None else not any(each in (None, 0, "index", "rows") for each in axes)


def combined(tables: Sequence[Table]) -> Column:
    return blend(table.columns.blended() for table in tables)


def suppose(walk: Walker, data: Data, kind: Kind, site: Site) -> None:
    """Take something unknown for a frame or a series."""
    walk.journal.set(data, "kind", kind)
    walk.journal.set(data, "table", data.table.knowing(Supposed(walk.at(site))))
