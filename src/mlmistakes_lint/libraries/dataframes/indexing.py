"""Reading and writing the items and attributes of data."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from types import NoneType

from mlmistakes_lint.events.calls import load_of
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Learned
from mlmistakes_lint.heuristics.naming import is_price, taken
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes import column_names as names_of
from mlmistakes_lint.libraries.dataframes.alignment import paired_by_position
from mlmistakes_lint.libraries.dataframes.arithmetic import hardened, is_name
from mlmistakes_lint.libraries.dataframes.collecting import gathered
from mlmistakes_lint.libraries.dataframes.row_selection import filtered, select_rows
from mlmistakes_lint.libraries.deriving import (
    adjusting,
    all_strings,
    any_row,
    as_data,
    assigned,
    change,
    column_names,
    has_rows,
    is_string,
    marks_of,
    mention,
    only,
    pending,
    suppose,
    with_form,
)
from mlmistakes_lint.libraries.io.archives import is_stored_apart
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import NO_MARKS, Column, Columns, Marks, Origin, Position
from mlmistakes_lint.values.configured import Default
from mlmistakes_lint.values.kinds import (
    HOLE,
    NONE,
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
    key_of,
    marks_in,
)
from mlmistakes_lint.values.marks import BY_DATE, Adjusted, Ordered, Resampled, Reshuffled, Spelled, Windowed
from mlmistakes_lint.values.rows import STORED, Cut, Dataset, Rows
from mlmistakes_lint.values.sides import NULL, Test
from mlmistakes_lint.values.table import Table, of_type


@dataclass(eq=False)
class Indexer(Value):
    """`loc`, `iloc` and their kin: the first key picks rows, and the second columns."""

    data: Data
    by_label: bool = False


def read_column(walk: Walker, data: Data, name: Hashable, site: Site) -> Value:
    table = data.table
    mention(walk, table, [name], "read", site)
    if is_price(name) and table.made_of("file") and not table.marks(Ordered):
        at = walk.at(site).assuming(taken(site, name, "holds the closing prices of a market"))
        table = table.knowing(Ordered(at, "read as market prices", table.rows))
        walk.journal.set(data, "table", table)
    if data.kind is None:
        return _member(walk, data, name, site)
    if data.kind == "series" or not table.rows:
        return Data(any_row(table), "series")
    column = table.columns.get(name)
    if name not in table.columns.named:
        others = (each.marks for each in of_type(table.facts, Spelled) if not _spells(each.pattern, name))
        column = column._replace(marks=column.marks.difference(*others))
    taken_at = site if data.kind == "frame" and table.grain == "rows" else None
    return Data(table.having(Columns.one(column, name)), "series", owner=(data, name), taken_at=taken_at)


def _member(walk: Walker, data: Data, name: Hashable, site: Site) -> Value:
    """Something unknown may be a table, or an object that holds several; so each member has its own rows."""
    if name not in data.members:
        table = data.table
        at = walk.guessing(site, "each member of this object holds other rows")
        rows = table.rows.cut("item", name, Split(at, "item", STORED * is_stored_apart(table.rows, name)))
        columns = table.columns.select([name])
        if not isinstance(name, str):  # A number may be a position, which a slice of the whole leaves out.
            columns = columns.map(lambda column: column._replace(view=None))
        data.members[name] = Data(table.having(columns).holding(rows), owner=(data, name))
    return data.members[name]


def _is_column_key(key: Value) -> bool:
    if isinstance(key, Seq):
        return key.kind != "range" and any(
            is_name(item) or is_string(item) or isinstance(item, Either) for item in key.items.values
        )
    if isinstance(key, Either):
        return all(_is_column_key(option) for option in key.options)
    return isinstance(key, Names | Text) or is_string(key)


def _is_row_key(key: Value) -> bool:
    if not isinstance(key, Data):
        return isinstance(key, Slice | Span)
    if key.picks:
        return True
    table = key.table
    if key.kind is None:  # It goes by a name like `train_index`.
        return any(dataset.role for dataset in table.rows.datasets)
    return key.kind in ("mask", "index") and bool(table.rows) and not table.made_of("aggregate", "made")


def select_columns(walk: Walker, table: Table, key: Value, site: Site) -> Columns:
    columns = table.columns
    if isinstance(key, Names):
        return names_of.select(columns, key)
    if isinstance(key, Slice):
        return columns if key.whole else _column_range(columns, key)
    names = column_names(key)
    if names is None or (columns.single and not all_strings(names)):
        return _unknown_selection(columns, key)
    numbers = [name for name in names if type(name) is int]
    if len(numbers) == len(names):
        return _by_position(columns, numbers)
    mention(walk, table, names, "read", site)
    return columns.select(names)


def _labelled_columns(walk: Walker, table: Table, key: Value, site: Site) -> Columns:
    """Numbers are labels too. They are positions only in a frame whose columns were never given labels."""
    columns, names = table.columns, column_names(key)
    if columns.single or all(isinstance(name, Position) for name in columns.named):
        return select_columns(walk, table, key, site)
    if isinstance(key, Slice) and any(map(is_number, (key.start, key.stop))):
        return columns.some()
    if names and not all_strings(names):
        return columns.select(names) if all(name in columns.named for name in names) else columns.some()
    return select_columns(walk, table, key, site)


def _unknown_selection(columns: Columns, key: Value) -> Columns:
    """Some of the columns: perhaps those that the key names, and marked by what chose them."""
    chosen = columns if columns.single else columns.some()
    is_a_setting = isinstance(key, Text) or (isinstance(key, Data) and key.unknown)
    if is_a_setting and columns.rest and not columns.dropped:
        chosen = chosen._replace(picked=columns.get(key))
    if isinstance(key, Seq):
        for item in filter(is_string, key.parts()):
            chosen = chosen.put(item.value, columns.get(item.value)._replace(sure=False))
    return chosen.marked(only(marks_in(key), Learned))


def _by_position(columns: Columns, numbers: Sequence[int]) -> Columns:
    listed = list(columns.named.items())
    if columns.rest is None and all(-len(listed) <= number < len(listed) for number in numbers):
        return Columns(dict(listed[number] for number in numbers))
    rest = columns.rest or Column()
    unsure = rest._replace(marks=columns.marks)
    named: dict[Hashable, Column] = {}
    for number in numbers:
        position = Position(number, rest.view, columns.dropped)
        origin = Origin(position, rest.origin.version) if rest.origin and not columns.named else None
        named[position] = unsure._replace(origin=origin, sure=True)
    return Columns(named)


def _column_range(columns: Columns, key: Slice) -> Columns:
    ends = [end or NONE for end in (key.start, key.stop)]
    known = [end.value for end in ends if isinstance(end, Const) and type(end.value) in (int, NoneType)]
    if key.step is not None or len(known) < len(ends):
        chosen = columns.some()
        for end in filter(is_string, ends if key.step is None else ()):  # A slice of names holds both ends.
            chosen = chosen.put(end.value, columns.get(end.value))
        return chosen
    start, stop = known
    if columns.rest is None and not columns.single:
        return Columns(dict(list(columns.named.items())[start:stop]))
    if columns.rest and stop and stop < 0:  # Nameless columns that were put beside the others come off again.
        added = [name for name in list(columns.named)[stop:] if name is None or type(name) is object]
        if added:
            return columns.drop(added).some()
    view = columns.rest.view if columns.rest else None
    return columns.some()._replace(span=(view, start or 0, stop))


def read_item(walk: Walker, owner: Data | Indexer, keys: Sequence[Value], site: Site) -> Value:
    data = owner.data if isinstance(owner, Indexer) else owner
    part = _part(walk, owner, data, keys, site)
    is_a_cell = (
        len(keys) > 1 and isinstance(part, Data) and part.kind == "series" and not isinstance(keys[0], Slice)
    )
    if isinstance(part, Data) and data.kind == "frame" and data.table.grain == "rows" and not is_a_cell:
        part.taken_at = site
    return part


def _part(walk: Walker, owner: Data | Indexer, data: Data, keys: Sequence[Value], site: Site) -> Value:
    table, key = data.table, keys[0]
    if len(keys) > 1 or isinstance(owner, Indexer):
        return _rows_and_columns(
            walk, data, keys, site, by_label=isinstance(owner, Indexer) and owner.by_label
        )
    if is_string(key):
        if type(key) is Default:
            walk.assume((key.setting.left_alone,))  # A later test of it must agree with the column read here.
        return read_column(walk, data, key.value, site)
    if _is_column_key(key):
        return _read_columns(walk, data, key, site)
    if data.kind is None and is_number(key) and isinstance(key, Const) and table.made_of("opaque", "file"):
        return read_column(walk, data, key.value, site)
    may_name_columns = data.kind == "frame" or (data.kind is None and isinstance(key, Data | Seq))
    if _is_row_key(key) or not may_name_columns:
        return _read_rows(walk, data, key, site)
    # Columns or rows: the walk cannot tell.
    select = _labelled_columns if data.kind == "frame" else select_columns
    chosen = table.having(select(walk, table, key, site))
    is_unknown = isinstance(key, Data) and None in (key.kind, data.kind) and not key.table.columns.marks
    unsure = is_unknown or (isinstance(key, Seq) and data.kind is None)
    if isinstance(key, Data) and key.kind == "series" and has_rows(table) and key.table.rows == table.rows:
        return Data(filtered(walk, table, key, site), data.kind)  # A column of flags.
    return Data(filtered(walk, chosen, key, site) if unsure else chosen, data.kind, owner=(data, None))


def _read_columns(walk: Walker, data: Data, key: Value, site: Site) -> Data:
    one = is_name(key) or isinstance(key, Either)
    if data.kind is None and not one and isinstance(key, Seq | Names):
        suppose(walk, data, "frame", site)
    chosen = data.table.having(select_columns(walk, data.table, key, site))
    if one:
        return Data(chosen, "series" if data.kind else None, owner=(data, None))
    return Data(chosen, data.kind)


def _read_rows(walk: Walker, data: Data, key: Value, site: Site) -> Data:
    table = data.table
    if data.kind == "array" and isinstance(key, Data) and not has_rows(table):
        table = table.marked(marks_of(key.table, Learned))  # Column names, say, picked by a selector.
    picks = data.picks if data.kind == "mask" and not isinstance(key, Slice) else ()
    return Data(select_rows(walk, table, key, site), data.kind, picks)


def _is_moving_slice(key: Value) -> bool:
    return isinstance(key, Slice) and isinstance(key.start, Number) and bool(key.start.loop)


def _rows_and_columns(walk: Walker, data: Data, keys: Sequence[Value], site: Site, *, by_label: bool) -> Data:
    is_patch = sum(map(_is_moving_slice, keys)) > 1  # Of an image, which has no rows to pick.
    table = data.table if is_patch else select_rows(walk, data.table, keys[0], site)
    if len(keys) == 1 or not table.rows:
        return Data(table, data.kind)
    key = keys[-1] if isinstance(keys[1], Slice) and keys[1].whole else keys[1]
    if isinstance(key, Ref) or (isinstance(key, Const) and key.value in (None, ...)):
        return Data(table, data.kind)
    table = table.having((_labelled_columns if by_label else select_columns)(walk, table, key, site))
    return Data(table, "series" if data.kind == "frame" and isinstance(key, Const) else data.kind)


def write_item(walk: Walker, owner: Data | Indexer, keys: Sequence[Value], value: Value, site: Site) -> None:
    data = owner.data if isinstance(owner, Indexer) else owner
    rows, columns = _written_keys(owner, keys)
    if data.kind is None and isinstance(columns, Const) and rows is None:
        walk.journal.write(data, data.members, columns.value, value)
    given = as_data(walk, value, site).table
    if _is_filled_as_blank(data, columns):
        _fill_blank(walk, data, rows, given, value, site)
        if isinstance(rows, Slice) and has_rows(given):  # Each pass adds a block of rows.
            loops = [loop for loop in walk.loops if loop.born > data.born]
            change(walk, data, gathered(data.table, walk.at(site), loops))
    elif (names := column_names(columns)) and all_strings(names):
        write_columns(walk, data, names, value, site, partly=rows is not None)
    else:
        _write_somewhere(walk, data, columns, given, site, partly=rows is not None)
        if _sets_positives(rows, value):
            change(walk, data, hardened(walk, data.table, site))
        if data.kind == "array" and rows is columns is None and given.rows == data.table.rows:
            change(walk, data, data.table._replace(order=given.order))


def _sets_positives(rows: Value | None, value: Value) -> bool:
    """`chances[chances > 0.5] = 1`, which is how a threshold is applied in place."""
    test = rows.picks[0].side if isinstance(rows, Data) and len(rows.picks) == 1 else None
    above = isinstance(test, Test) and test.operator.startswith(">") and test.operand
    return isinstance(above, float) and 0 < above < 0.9 and key_of(value) == 1


def _written_keys(owner: Data | Indexer, keys: Sequence[Value]) -> tuple[Value | None, Value | None]:
    """The key of the rows and the key of the columns; None for all of them."""
    first, second = keys[0], keys[1] if len(keys) > 1 else None
    lone = second is None and isinstance(owner, Data)
    is_frame = isinstance(owner, Data) and owner.kind == "frame"
    if lone and (_is_column_key(first) or (is_frame and not _is_row_key(first))):
        return None, first
    return None if isinstance(first, Slice) and first.whole else first, second


def _is_filled_as_blank(data: Data, columns: Value | None) -> bool:
    """It holds nothing yet, and is not being given columns by name."""
    if data.kind == "array":
        return not data.table.rows or data.table.made_of("blank")
    return data.table.made_of("blank") and not isinstance(columns, Const | Seq)


def write_columns(
    walk: Walker, data: Data, names: Sequence[Hashable], value: Value, site: Site, *, partly: bool = False
) -> None:
    value = paired_by_position(walk.at(site), value, [data])
    table, given = data.table, as_data(walk, value, site).table
    if (table.made_of("blank") or not table.rows) and has_rows(given):
        table = given.having(table.columns)
    columns = table.columns
    written: dict[Hashable, Column] = {}
    for name in names:
        source = given.having(given.columns.select([name])) if name in given.columns.named else given
        if partly:
            new = source.columns.blended()
            exists = name in columns.named or columns.rest  # A new column has no gaps to fill.
            old = columns.get(name) if exists else Column()
            marks = adjusting(walk, table, new.marks, "fills", site) if exists else new.marks
            written[name] = old._replace(marks=old.marks | marks, constant=None)
            continue
        column = assigned(walk, name, source, site)
        if len(names) > 1 and not source.columns.single:
            # Each output is taken to come from the input of its name, not from all of them.
            column = columns.get(name)._replace(marks=column.marks, form=column.form)
        written[name] = column._replace(constant=_constant(value))
    change(walk, data, table.having(columns.put_all(written)).knowing(*_shared_facts(table, given)))


def _constant(value: Value) -> Hashable:
    if isinstance(value, Ref) and value.name.lower().endswith(("nan", ".na")):
        return (NULL,)
    return (NULL if value.value is None else value.value,) if isinstance(value, Const) else None


def _shared_facts(table: Table, given: Table) -> list[Ordered]:
    """A column does not bring the index that it had with it."""
    ordered = (fact for fact in of_type(given.facts, Ordered) if fact.why != BY_DATE)
    return [fact for fact in ordered if fact.rows.related(table.rows)]


def _placing(key: Value | None, given: Rows) -> list[Cut]:
    """The cuts by which a key puts some rows back in their places among all."""
    if not isinstance(key, Data):
        return []
    if key.kind == "index":
        return key.table.rows.cuts
    return [cut for cut in given.cuts if any(cut.split is pick.split for pick in key.picks)]


def _fill_blank(walk: Walker, data: Data, rows: Value | None, given: Table, value: Value, site: Site) -> None:
    """An empty array becomes whatever is put into it."""
    marks = data.table.columns.marks
    if isinstance(value, Const) and isinstance(value.value, bool) and rows is not None:
        walk.journal.set(data, "kind", "mask")
        walk.journal.set(data, "picks", (Pick(data, 1, Split(walk.at(site), "mask")),))
    elif has_rows(given) and not given.made_of("made"):
        fresh = isinstance(rows, Number) and given.grain == "rows"
        held = Rows.of(Dataset(site, "opaque")) if fresh else given.rows.without(_placing(rows, given.rows))
        put_back = isinstance(rows, Data) and isinstance(given.order, Reshuffled)
        order = None if put_back else given.order
        change(walk, data, given._replace(rows=held, grain="rows", order=order).marked(marks))
    else:
        change(walk, data, data.table.marked(given.columns.marks))


def _write_somewhere(
    walk: Walker, data: Data, key: Value | None, given: Table, site: Site, *, partly: bool
) -> None:
    """Unknown columns change, so any of them may now carry what the new values carry."""
    table = data.table
    marks = given.columns.marks - table.columns.marks
    if partly or not has_rows(given):
        marks = adjusting(walk, table, marks, "fills", site)
    if not table.columns.single:
        marks = marks.difference(pending(marks))
    if not partly and not any(isinstance(mark, Learned | Adjusted) for mark in marks):
        table = with_form(table, None)
    facts = [fact for fact in given.facts if isinstance(fact, Resampled)]
    table = table.marked(marks)
    if isinstance(key, Text) and key.pattern.strip(HOLE):
        table = table.having(_spared(data.table.columns, table.columns, key, marks))
        table = table.knowing(Spelled(walk.at(site), key.pattern, only(marks, Windowed)))
    change(walk, data, table.knowing(*_shared_facts(table, given), *facts))


def _spells(pattern: str, name: Hashable) -> bool:
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.split(HOLE))), str(name)))


def _spared(before: Columns, after: Columns, key: Text, marks: Marks) -> Columns:
    """A name that is known in part, such as `f"lag{n}"`, leaves the columns that it cannot spell alone."""
    named = {
        name: before.named[name] if isinstance(name, str) and not _spells(key.pattern, name) else column
        for name, column in after.named.items()
    }
    rest = after.rest or Column(marks=marks, form=None)
    return after._replace(named=named, rest=rest)


def drop_columns(walk: Walker, table: Table, key: Value | None, site: Site) -> Table:
    names = column_names(key)
    if names is not None and all_strings(names):
        mention(walk, table, names, "drop", site)
        return table.having(table.columns.drop(names))
    if names and all(type(name) is int and name >= 0 for name in names) and _is_numbered(table.columns):
        return table.having(table.columns.drop(names))
    known = [item.value for item in key.parts() if isinstance(item, Const)] if isinstance(key, Seq) else []
    chosen_by = only(marks_in(key or NONE), Learned)
    return table.having(table.columns.drop(known).some().marked(chosen_by))


def _is_numbered(columns: Columns) -> bool:
    """They are all those of a file without a header, or of a library's dataset. Labels that are numbers
    are then positions too."""
    view = columns.rest.view if columns.rest and not (columns.named or columns.dropped) else None
    load = load_of(view) if isinstance(view, Dataset) else None
    if not (isinstance(view, Dataset) and load and load.complete):
        return False
    is_bare = view.kind == "bundled" or load.kwargs.get("header") is NONE
    return is_bare and load.kwargs.keys().isdisjoint(("names", "index_col", "usecols"))


def all_names(data: Data) -> Names:
    chosen_by = NO_MARKS if has_rows(data.table) else marks_of(data.table, Learned)
    return Names(Selection(data.table.columns, marks=chosen_by))
