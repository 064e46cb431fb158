"""Reading and writing the items and attributes of data."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from mlmistakes_lint.flow.columns import Column, Columns, Origin, Position
from mlmistakes_lint.flow.events import Split
from mlmistakes_lint.flow.marks import Adjusted, Learned, Ordered, Resampled
from mlmistakes_lint.flow.rows import Rows
from mlmistakes_lint.flow.table import Table
from mlmistakes_lint.flow.values import (
    Const,
    Data,
    Either,
    Names,
    Number,
    Pick,
    Ref,
    Selection,
    Seq,
    Slice,
    Span,
    Text,
    Value,
    marks_in,
)
from mlmistakes_lint.library import column_names as names_of
from mlmistakes_lint.library.arithmetic import NULL, is_name
from mlmistakes_lint.library.data import (
    adjusting,
    as_data,
    assigned,
    change,
    column_names,
    has_rows,
    mention,
    pending,
)
from mlmistakes_lint.library.row_selection import filtered, select_rows
from mlmistakes_lint.library.tables.files import PRICE_COLUMNS
from mlmistakes_lint.sources.site import Site
from mlmistakes_lint.walk.folding import is_number
from mlmistakes_lint.walk.walker import Walker


@dataclass(eq=False)
class Indexer(Value):
    """`loc`, `iloc` and their kin: the first key picks rows, and the second columns."""

    data: Data


def read_column(walk: Walker, data: Data, name: Hashable, site: Site) -> Value:
    table = data.table
    mention(walk, table, [name], "read", site)
    if (
        isinstance(name, str)
        and name.lower() in PRICE_COLUMNS
        and table.made_of("file")
        and not table.marks(Ordered)
    ):
        table = table.knowing(Ordered(walk.at(site), "read as market prices", table.rows))
        walk.journal.set(data, "table", table)
    if data.kind is not None:
        if data.kind == "series" or not table.rows:
            return Data(table._replace(grain="row") if table.rows else table, "series")
        return Data(table.having(table.columns.select([name])), "series", owner=(data, name))
    # It may be a table, or an object that holds several; so each member gets rows of its own.
    known = data.members.get(name)
    if known is None:
        rows = table.rows.cut("item", name, Split(walk.at(site), "item"))
        column = table.having(table.columns.select([name])).holding(rows)
        known = data.members[name] = Data(column, owner=(data, name))
    return known


def _is_column_key(key: Value) -> bool:
    if isinstance(key, Seq):
        return key.kind != "range" and any(
            is_name(item)
            or isinstance(item, Either)
            or (isinstance(item, Const) and isinstance(item.value, str))
            for item in key.items.values
        )
    if isinstance(key, Either):
        return all(_is_column_key(option) for option in key.options)
    return isinstance(key, Names | Text) or (isinstance(key, Const) and isinstance(key.value, str))


def _is_row_key(key: Value) -> bool:
    if isinstance(key, Data):
        named = key.kind is None and any(dataset.role for dataset in key.table.rows.datasets)
        return (
            named
            or (
                key.kind in ("mask", "index")
                and bool(key.table.rows)
                and not key.table.made_of("aggregate", "made")
            )
            or bool(key.picks)
        )
    return isinstance(key, Slice | Span)


def select_columns(walk: Walker, table: Table, key: Value, site: Site) -> Columns:
    columns = table.columns
    if isinstance(key, Names):
        return names_of.select(columns, key)
    if isinstance(key, Slice):
        return columns if key.whole else _column_range(columns, key)
    names = column_names(key)
    if names is None or (columns.single and not all(isinstance(name, str) for name in names)):
        chosen = columns if columns.single else columns.some()
        known = [
            item.value for item in key.parts() if isinstance(item, Const) and isinstance(item.value, str)
        ]
        for name in known if isinstance(key, Seq) else ():
            chosen = chosen.put(name, columns.get(name)._replace(sure=False))
        return chosen.marked(frozenset(mark for mark in marks_in(key) if isinstance(mark, Learned)))
    if all(type(name) is int for name in names):
        return _by_position(columns, [name for name in names if isinstance(name, int)])
    mention(walk, table, names, "read", site)
    return columns.select(names)


def _by_position(columns: Columns, numbers: Sequence[int]) -> Columns:
    listed = list(columns.named.items())
    if columns.rest is None and all(-len(listed) <= number < len(listed) for number in numbers):
        return Columns(dict(listed[number] for number in numbers))
    rest = columns.rest or Column()
    unsure = rest._replace(marks=columns.marks)
    named: dict[Hashable, Column] = {}
    for number in numbers:
        position = Position(number, columns.dropped)
        origin = Origin(position, rest.origin.version) if rest.origin and not columns.named else None
        named[position] = unsure._replace(origin=origin, sure=True)
    return Columns(named)


def _column_range(columns: Columns, key: Slice) -> Columns:
    ends = [
        None if end is None else end.value if isinstance(end, Const) else ... for end in (key.start, key.stop)
    ]
    start, stop = (end if type(end) is int else None for end in ends)
    if key.step is not None or [start, stop] != ends:
        return columns.some()
    if columns.rest is None and not columns.single:
        return Columns(dict(list(columns.named.items())[start:stop]))
    view = columns.rest.view if columns.rest else None
    return columns.some()._replace(span=(view, start or 0, stop))


def read_item(walk: Walker, owner: Data | Indexer, keys: Sequence[Value], site: Site) -> Value:
    data = owner.data if isinstance(owner, Indexer) else owner
    table, key = data.table, keys[0]
    if len(keys) > 1 or isinstance(owner, Indexer):
        return _rows_and_columns(walk, data, keys, site)
    if isinstance(key, Const) and isinstance(key.value, str):
        return read_column(walk, data, key.value, site)
    if _is_column_key(key):
        if isinstance(key, Seq | Names) and not is_name(key) and data.kind is None:
            walk.journal.set(data, "kind", "frame")
        one = is_name(key) or isinstance(key, Either)
        chosen = table.having(select_columns(walk, table, key, site))
        return Data(chosen, "series" if one and data.kind else data.kind, owner=(data, None) if one else None)
    if data.kind is None and is_number(key) and isinstance(key, Const) and table.made_of("opaque", "file"):
        return read_column(walk, data, key.value, site)
    if _is_row_key(key) or (data.kind != "frame" and (data.kind or not isinstance(key, Data | Seq))):
        if data.kind == "array" and isinstance(key, Data) and not has_rows(table):
            table = table.marked(frozenset(key.table.marks(Learned)))
        picks = data.picks if data.kind == "mask" and not isinstance(key, Slice) else ()
        return Data(select_rows(walk, table, key, site), data.kind, picks)
    # Columns or rows: the walk cannot tell.
    chosen = table.having(select_columns(walk, table, key, site))
    unsure = isinstance(key, Data) and key.kind is None and not key.table.columns.marks
    return Data(filtered(walk, chosen, key, site) if unsure else chosen, data.kind, owner=(data, None))


def _rows_and_columns(walk: Walker, data: Data, keys: Sequence[Value], site: Site) -> Data:
    windows = sum(
        isinstance(key, Slice) and isinstance(key.start, Number) and bool(key.start.loop) for key in keys
    )
    table = data.table if windows > 1 else select_rows(walk, data.table, keys[0], site)
    if len(keys) == 1 or not table.rows:
        return Data(table, data.kind)
    key = keys[-1] if isinstance(keys[1], Slice) and keys[1].whole else keys[1]
    if isinstance(key, Ref) or (isinstance(key, Const) and key.value in (None, ...)):
        return Data(table, data.kind)
    table = table.having(select_columns(walk, table, key, site))
    return Data(table, "series" if data.kind == "frame" and isinstance(key, Const) else data.kind)


def write_item(walk: Walker, owner: Data | Indexer, keys: Sequence[Value], value: Value, site: Site) -> None:
    data = owner.data if isinstance(owner, Indexer) else owner
    rows: Value | None = keys[0]
    columns: Value | None = keys[1] if len(keys) > 1 else None
    if len(keys) == 1 and not isinstance(owner, Indexer):
        named = _is_column_key(keys[0]) or (data.kind == "frame" and not _is_row_key(keys[0]))
        rows, columns = (None, keys[0]) if named else (keys[0], None)
    if isinstance(rows, Slice) and rows.whole:
        rows = None
    if data.kind is None and isinstance(columns, Const) and rows is None:
        walk.journal.write(data, data.members, columns.value, value)
    given = as_data(walk, value, site).table
    if (
        (data.table.made_of("blank") and not isinstance(columns, Const | Seq))
        or (data.kind == "array" and not data.table.rows)
    ) or (data.table.made_of("blank") and data.kind == "array"):
        _fill_blank(walk, data, rows, given, value, site)
    elif (names := column_names(columns)) and all(isinstance(name, str) for name in names):
        write_columns(walk, data, names, value, site, partly=rows is not None)
    else:
        _write_somewhere(walk, data, given, site, partly=rows is not None)


def write_columns(
    walk: Walker, data: Data, names: Sequence[Hashable], value: Value, site: Site, *, partly: bool = False
) -> None:
    table, given = data.table, as_data(walk, value, site).table
    if (table.made_of("blank") or not table.rows) and has_rows(given):
        table = given.having(table.columns)
    columns = table.columns
    named = dict(columns.named)
    for name in names:
        source = given.having(given.columns.select([name])) if name in given.columns.named else given
        if partly:
            new = source.columns.blended()
            old = columns.get(name) if name in named or columns.rest else Column()
            marks = adjusting(walk, table, new.marks, "fills", site)
            named[name] = old._replace(marks=old.marks | marks, constant=None)
            continue
        column = assigned(walk, name, source, site)
        if len(names) > 1 and not source.columns.single:
            # Each output is taken to come from the input of its name, not from all of them.
            column = columns.get(name)._replace(marks=column.marks, form=column.form)
        named[name] = column._replace(constant=_constant(value))
    change(walk, data, table.having(columns._replace(named=named)).knowing(*_shared_facts(table, given)))


def _constant(value: Value) -> Hashable:
    if isinstance(value, Ref) and value.name.lower().endswith(("nan", ".na")):
        return (NULL,)
    return (NULL if value.value is None else value.value,) if isinstance(value, Const) else None


def _shared_facts(table: Table, given: Table) -> list[Ordered]:
    return [fact for fact in given.facts if isinstance(fact, Ordered) and fact.rows.related(table.rows)]


def _fill_blank(walk: Walker, data: Data, rows: Value | None, given: Table, value: Value, site: Site) -> None:
    """An empty array becomes whatever is put into it."""
    marks = data.table.columns.marks
    if isinstance(value, Const) and isinstance(value.value, bool) and rows is not None:
        walk.journal.set(data, "kind", "mask")
        walk.journal.set(data, "picks", (Pick(data, 1, Split(walk.at(site), "mask")),))
    elif has_rows(given) and not given.made_of("made"):
        cuts = rows.table.rows.cuts if isinstance(rows, Data) and rows.kind == "index" else []
        fresh = isinstance(rows, Number) and given.grain == "rows"
        held = Rows.of(Data.new(site).table.rows[0].dataset) if fresh else given.rows.without(cuts)
        change(walk, data, given._replace(rows=held, grain="rows").marked(marks))
    else:
        change(walk, data, data.table.marked(given.columns.marks))


def _write_somewhere(walk: Walker, data: Data, given: Table, site: Site, *, partly: bool) -> None:
    """Unknown columns change, so any of them may now carry what the new values carry."""
    table = data.table
    marks = given.columns.marks - table.columns.marks
    if partly or not has_rows(given):
        marks = adjusting(walk, table, marks, "fills", site)
    if not table.columns.single:
        marks = marks.difference(pending(marks))
    if not partly and not any(isinstance(mark, Learned | Adjusted) for mark in marks):
        table = table.having(table.columns.map(lambda column: column._replace(form=None)))
    facts = [fact for fact in given.facts if isinstance(fact, Resampled)]
    change(walk, data, table.marked(marks).knowing(*_shared_facts(table, given), *facts))


def drop_columns(walk: Walker, table: Table, key: Value | None, site: Site) -> Table:
    names = column_names(key)
    if names is not None and all(isinstance(name, str) for name in names):
        mention(walk, table, names, "drop", site)
        return table.having(table.columns.drop(names))
    known = [item.value for item in key.parts() if isinstance(item, Const)] if isinstance(key, Seq) else []
    chosen_by = frozenset(mark for mark in marks_in(*filter(None, [key])) if isinstance(mark, Learned))
    return table.having(table.columns.drop(known).some().marked(chosen_by))


def all_names(data: Data) -> Names:
    return Names(
        Selection(
            data.table.columns,
            marks=frozenset(data.table.marks(Learned)) if not has_rows(data.table) else frozenset(),
        )
    )
