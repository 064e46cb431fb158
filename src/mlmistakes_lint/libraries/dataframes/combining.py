"""Stacking and joining tables."""

from collections.abc import Hashable, Sequence
from typing import Literal

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.calls import new_call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.alignment import paired_by_label
from mlmistakes_lint.libraries.dataframes.collecting import gathered, stackable, with_changed_copies
from mlmistakes_lint.libraries.dataframes.row_selection import complement, matched
from mlmistakes_lint.libraries.deriving import (
    along_columns,
    as_data,
    change,
    column_names,
    has_rows,
    main_table,
    mention,
    side_by_side,
    with_form,
)
from mlmistakes_lint.libraries.dialects import library_of
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import argument, child, children, field, name_of, target_of
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import NO_MARKS, Column, Columns
from mlmistakes_lint.values.kinds import NONE, Const, Data, Kind, Map, Ref, Seq, key_of, marks_in
from mlmistakes_lint.values.marks import Joined, Ordered, Resampled, Thinned, Windowed
from mlmistakes_lint.values.moment import Loop
from mlmistakes_lint.values.rows import Rows
from mlmistakes_lint.values.table import Table, of_type

MOST_STACKED = 64
"""Only this many tables of a list are looked at."""
_BY_TIME = "joined by time"


def stacked(call: Call, tables: Sequence[Table], *, repeatedly: bool = False) -> Table:
    """One table under another. Stacking rows on a table that already holds them duplicates them."""
    pieces = (
        [table for table in tables if has_rows(table)]
        or [table for table in tables if table.rows]
        or list(tables)
    )
    columns = _stacked_columns(tables, pieces)
    facts = NO_MARKS.union(*[table.facts for table in tables])
    rows = Rows.union(table.rows for table in pieces)
    if not of_type(facts, Resampled) and (repeated := _repeated(pieces, repeatedly)):
        facts |= {Resampled(call.at, repeated, rows)}
    told_apart = tuple(pieces) if 1 < len(pieces) <= MOST_STACKED else ()
    order = pieces[0].order
    batches = all(each.rows == rows and each.order is order for each in pieces)  # They keep their order.
    return Table(rows, columns, facts, order if batches else None, "rows" if rows else "summary", told_apart)


def _stacked_columns(tables: Sequence[Table], pieces: Sequence[Table]) -> Columns:
    """Single columns stay one column, and a table that brings no rows brings only its marks."""
    columns = pieces[0].columns
    for table in tables:
        if table is not pieces[0]:
            brings_columns = table in pieces and not (table.columns.single and columns.single)
            columns = columns.beside(table.columns) if brings_columns else columns.marked(table.columns.marks)
    return columns


def _repeated(tables: Sequence[Table], repeatedly: bool) -> Literal["duplicated", "augmented"] | None:
    """How one of the tables repeats the rows of another, if one does."""
    for index, table in enumerate(tables[:MOST_STACKED]):
        if table.grain != "rows" or table.made_of("made") or table.columns.single:
            continue
        for earlier in tables[:index]:
            for whole, part in ((earlier, table), (table, earlier)):
                if not _is_cut_from(part.rows, whole.rows) or whole.thinned_unlike(part):
                    continue
                if _may_replace(part.rows, whole.rows):
                    continue
                if whole.rows != part.rows or whole.columns is part.columns:
                    return "duplicated"
                if not whole.columns.named and not part.columns.named:
                    changed = part.columns.rest and part.columns.rest.form is None
                    return "augmented" if changed else None
    return "duplicated" if repeatedly else None


def _may_replace(part: Rows, whole: Rows) -> bool:
    """A pass of a loop picks a group, and a branch cuts it down: the other arm then adds it whole."""
    groups = [cut.split.at for cut in whole.cuts if cut.split.at.loops]
    further = (cut.split.at for cut in part.cuts if cut not in whole.cuts)
    return any(at.loops == group.loops and at.when != group.when for at in further for group in groups)


def _is_cut_from(part: Rows, whole: Rows) -> bool:
    return all(
        any(inner.dataset is outer.dataset and inner.cuts[: len(outer.cuts)] == outer.cuts for outer in whole)
        for inner in part
    )


def _tables(walk: Walker, call: Call, value: Value | None) -> list[Table]:
    if isinstance(value, Seq | Map) and any(value.parts()):
        items = list(value.parts())
        if any(
            isinstance(item, Data) and item.table.rows and not item.table.made_of("made")
            for item in items[MOST_STACKED:]
        ):
            walk.flow.reached(f"{MOST_STACKED} tables put together", call.site)
        return [
            stackable(walk, item, as_data(walk, item, call.site).table, call.at)
            for item in items[:MOST_STACKED]
        ]
    return [as_data(walk, value, call.site).table]


def _keyed(tables: list[Table], keys: Value | None) -> list[Table]:
    """Pieces that `keys=` names can be told apart, as by a flag column without a name."""
    names = column_names(keys) or []
    flagged = [
        table.having(table.columns.put(None, Column(constant=(name,))))
        for table, name in zip(tables, names, strict=False)
    ]
    return flagged if len(flagged) == len(tables) else tables


@function(
    """pandas.concat polars.concat numpy.concatenate numpy.vstack numpy.row_stack scipy.vstack torch.cat
    torch.concat torch.vstack tensorflow.concat"""
)
def _concatenate(walk: Walker, call: Call) -> Value:
    given = call.arg(0, "objs", "tensors", "items")
    tables = _tables(walk, call, given)
    kind: Kind = "frame" if call.name.startswith(("pandas.", "polars.")) else "array"
    if along_columns(call, 1) or call.constant(None, "how") == "horizontal":
        return Data(side_by_side(paired_by_label(call, list((given or NONE).parts()), tables)), kind)
    table = stacked(call, tables)
    if given and with_changed_copies(walk, list(given.parts())):
        table = table.knowing(Resampled(call.at, "augmented", table.rows))
    if len(tables) > 1 and tables[0].made_of("blank"):
        table = gathered(table, call.at, walk.loops)
    elif walk.loops and _grows_its_first(call.site):
        table = gathered(table, call.at, walk.loops[-1:] if _is_from_before(given, walk.loops[-1]) else ())
    if "keys" in call.kwargs and table.pieces:
        table = table._replace(pieces=tuple(_keyed(list(table.pieces), call.kwargs["keys"])))
    indexes = isinstance(given, Seq) and all(
        isinstance(item, Data) and item.kind == "index" for item in given.parts()
    )
    return Data(table, "index" if indexes else kind)


def _grows_its_first(call: Site) -> bool:
    """`X = np.vstack([X, more])`."""
    name, given = name_of(target_of(call)), argument(call, 0)
    items = children(given, "elements") if name and given and field(given, "elements") else []
    return bool(items) and name_of(child(items[0], "value")) == name


def _is_from_before(given: Value | None, loop: Loop) -> bool:
    """The first table is not of this pass: it was made earlier, or nothing is known of it."""
    first = next(iter((given or NONE).parts()), None)
    return not isinstance(first, Data) or first.born < loop.born or first.unknown


@function("numpy.hstack numpy.column_stack numpy.dstack scipy.hstack torch.hstack torch.column_stack")
def _hstack(walk: Walker, call: Call) -> Value:
    """Single columns of the two sides of a split are joined end to end."""
    tables = _tables(walk, call, call.arg(0, "tup", "blocks"))
    cut = tables[0].rows.parted_by(tables[-1].rows)
    flat = call.last_name == "hstack" and cut and not cut.incidental and tables[0].columns.single
    return Data(stacked(call, tables) if flat else side_by_side(tables), "array")


@function("numpy.stack torch.stack tensorflow.stack")
def _stack(walk: Walker, call: Call) -> Value:
    """Arrays that are all in one form are still in it."""
    given = call.arg(0)
    table = as_data(walk, given, call.site).table
    parts = given.parts() if isinstance(given, Seq) else ()
    forms = {each.table.columns.blended().form if isinstance(each, Data) else None for each in parts}
    form = forms.pop() if len(forms) == 1 else None
    return Data(with_form(table, form) if form else table, "array")


@method("append _append vstack union extend", Data)
def _append(walk: Walker, call: Call, data: Data) -> Value | None:
    value = call.arg(0, "other", "values")
    if value is None:
        return None
    adds_frame = isinstance(value, Data) and value.kind == "frame"
    may_be_list = (data.kind is None and not adds_frame) or (
        data.kind == "array" and call.name.startswith(".")
    )
    if may_be_list:
        change(walk, data, data.table.marked(marks_in(value)))
        return NONE
    others = _tables(walk, call, value) if isinstance(value, Seq) else [as_data(walk, value, call.site).table]
    if call.name == "numpy.append" and along_columns(call, 1):
        return Data(side_by_side([data.table, *others]), "array")
    if data.table.made_of("blank") and not any(map(_holds_examples, others)):
        return Data(Data.new(call.site, "made").table.marked(marks_in(data, value)), data.kind)
    repeatedly = adds_frame and _same_on_each_pass(walk, value)
    return Data(stacked(call, [data.table, *others], repeatedly=repeatedly), data.kind)


def _holds_examples(table: Table) -> bool:
    return table.grain == "rows" and has_rows(table) and not table.made_of("made")


def _same_on_each_pass(walk: Walker, value: Value) -> bool:
    loop = walk.repeating
    return isinstance(value, Data) and loop is not None and value.born < loop.born


@method("merge join merge_asof join_asof hstack", Data)
def _merge(walk: Walker, call: Call, data: Data) -> Value | None:
    other, is_join = call.arg(0, "right", "other"), call.last_name == "join"
    may_be_text = is_join and data.kind is None and not (isinstance(other, Data) and other.kind)
    if other is None or may_be_text:
        return None
    tables = [data.table, *_tables(walk, call, other if isinstance(other, Seq) else Seq.of([other]))]
    keys = column_names(call.arg({"join": 1, "merge": 2}.get(call.last_name), "on", "left_on")) or []
    mention(walk, data.table, keys, "merge", call.site)
    if call.last_name.endswith("asof"):
        tables[:2] = _matched_by_time(call, tables[0], tables[1])
    how = call.constant({"join": 2, "merge": 1}.get(call.last_name), "how") or _default_join(call, data.table)
    if how in ("right", "right_anti"):
        tables.reverse()
    if picked := _picked_by_join(walk, call, how, tables, keys):
        return Data(picked, "frame")
    main = main_table(tables)
    others = [_joined_in(table, keys) for table in tables if table is not main]
    joined = side_by_side([main, *others])
    if any(_is_moved_in_time(main, table, key) for table in tables for key in keys):
        joined = joined.knowing(Ordered(call.at, "joined with its own rows of another time", main.rows))
    if keys and any(map(has_rows, others)):
        joined = joined.knowing(Joined(call.at, tuple(keys)))
    if how == "inner" and any(map(has_rows, others)):
        joined = joined.knowing(Thinned(call.at))
    if call.arg(None, "indicator") and any(table.rows.related(main.rows) for table in others):
        joined = joined.holding(joined.rows.derived(call.at, "which of them the indicator will pick"))
    return Data(joined, "frame")


def _is_moved_in_time(table: Table, other: Table, key: Hashable) -> bool:
    """Whether the other table is the same one, with an offset added to this column of dates."""
    mine, theirs = table.columns.get(key), other.columns.get(key)
    differs = theirs.form is None and (mine.form is not None or not theirs.dated)
    return mine.dated and differs and mine.origin in theirs.inputs and other.rows.related(table.rows)


def _default_join(call: Call, table: Table) -> str:
    """Only the `join` of pandas keeps every row."""
    return "left" if call.last_name == "join" and library_of(table) not in ("polars", "pyspark") else "inner"


def _picked_by_join(
    walk: Walker, call: Call, how: object, tables: Sequence[Table], keys: Sequence[object]
) -> Table | None:
    """The result of a join that only picks rows: by its kind, or since the other table holds only keys."""
    if len(tables) != 2 or not tables[0].rows or not tables[1].rows:
        return None
    table, other = tables
    if how in ("anti", "left_anti", "leftanti", "right_anti"):
        return complement(walk, table, other, call.site)
    names = other.columns.named.keys()
    shared = set(keys) if keys else names if len(names) == 1 and other.rows.related(table.rows) else set()
    only_keys = (
        other.columns.rest is None and names and names <= shared and (keys or other.rows != table.rows)
    )
    picks = how == "inner" and only_keys
    return (
        matched(walk, table, other, call.site) if picks or how in ("semi", "left_semi", "leftsemi") else None
    )


def _matched_by_time(call: Call, left: Table, right: Table) -> tuple[Table, Table]:
    """Unless it looks backward, an as-of join brings in values from later rows."""
    direction = key_of(call.arg(None, "direction", "strategy") or Const("backward"))
    if direction in ("forward", "nearest"):
        right = right.marked(frozenset([Windowed(call.at, f"a {direction} `{call.last_name}`", ahead=True)]))
    return left.knowing(Ordered(call.at, _BY_TIME, left.rows, in_order=True)), right


def _joined_in(table: Table, keys: Sequence[object]) -> Table:
    """What the other table of a join brings: its columns without the keys, and not its rows' history."""
    named = {name: column for name, column in table.columns.named.items() if name not in keys}
    if table.made_of("aggregate"):
        plain = {name: column for name, column in named.items() if not _is_summary_of(name, column)}
        suffixed = {(name, table.rows): column for name, column in named.items() if name not in plain}
        named = suffixed | plain
    facts = frozenset(fact for fact in table.facts if isinstance(fact, Ordered) and fact.why == _BY_TIME)
    return table._replace(columns=table.columns._replace(named=named), facts=facts)


def _is_summary_of(name: object, column: Column) -> bool:
    """It still has the name of the column that it sums up, so the join will give it a suffix."""
    return column.origin is not None and column.origin.name == name


def bracketed(walk: Walker, joiner: Ref, keys: Sequence[Value], site: Site) -> Value:
    """`np.c_[a, b]` and `np.r_[a, b]`."""
    tables = [as_data(walk, key, site).table for key in keys]
    across = joiner.name.endswith("c_")
    return Data(side_by_side(tables) if across else stacked(new_call(walk, site, keys), tables), "array")
