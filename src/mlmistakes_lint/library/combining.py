"""Stacking and joining tables."""

from collections.abc import Sequence
from typing import Literal

from mlmistakes_lint.flow.columns import NO_MARKS, Column
from mlmistakes_lint.flow.events import Call
from mlmistakes_lint.flow.marks import Ordered, Resampled, Thinned, Windowed
from mlmistakes_lint.flow.rows import Rows
from mlmistakes_lint.flow.table import Table, of_type
from mlmistakes_lint.flow.values import NONE, Const, Data, Map, Ref, Seq, Value, key_of, marks_in
from mlmistakes_lint.library.collecting import gathered, stackable, with_changed_copies
from mlmistakes_lint.library.data import (
    along_columns,
    as_data,
    change,
    column_names,
    has_rows,
    mention,
    side_by_side,
)
from mlmistakes_lint.library.registry import function, method
from mlmistakes_lint.sources.site import Site
from mlmistakes_lint.walk.calls import new_call
from mlmistakes_lint.walk.walker import Walker


def stacked(call: Call, tables: Sequence[Table], *, repeatedly: bool = False) -> Table:
    """One table under another. Stacking rows on a table that already holds them duplicates them."""
    real = (
        [table for table in tables if has_rows(table)]
        or [table for table in tables if table.rows]
        or list(tables)
    )
    columns = real[0].columns
    for table in tables:
        if table is not real[0]:
            stackable = table in real and not (table.columns.single and columns.single)
            columns = columns.beside(table.columns) if stackable else columns.marked(table.columns.marks)
    facts = NO_MARKS.union(*[table.facts for table in tables])
    rows = Rows.union(table.rows for table in real)
    if not of_type(facts, Resampled) and (repeated := _repeated(real, repeatedly)):
        facts |= {Resampled(call.at, repeated, rows)}
    return Table(
        rows, columns, facts, None, "rows" if rows else "summary", tuple(real) if 1 < len(real) <= 8 else ()
    )


def _repeated(tables: Sequence[Table], repeatedly: bool) -> Literal["duplicated", "augmented"] | None:
    for index, table in enumerate(tables[:8]):
        for earlier in tables[:index]:
            if table.grain != "rows" or table.made_of("made") or table.columns.single:
                continue
            for whole, part in ((earlier, table), (table, earlier)):
                inside = all(
                    any(p.dataset is w.dataset and p.cuts[: len(w.cuts)] == w.cuts for w in whole.rows)
                    for p in part.rows
                )
                if of_type(whole.facts - part.facts, Thinned):
                    continue
                if inside and (whole.rows != part.rows or whole.columns is part.columns):
                    return "duplicated"
                if (
                    inside
                    and whole.columns.named.keys() == part.columns.named.keys()
                    and not whole.columns.named
                ):
                    return "augmented" if part.columns.rest and part.columns.rest.form is None else None
    return "duplicated" if repeatedly else None


def _tables(walk: Walker, call: Call, value: Value | None) -> list[Table]:
    if isinstance(value, Seq | Map) and any(value.parts()):
        return [
            stackable(walk, item, as_data(walk, item, call.site).table, call.at)
            for item in list(value.parts())[:64]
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
    kind = "frame" if call.name.startswith(("pandas.", "polars.")) else "array"
    across = along_columns(call, 1) or call.constant(None, "how") == "horizontal"
    if across:
        return Data(side_by_side(tables), "frame" if kind == "frame" else "array")
    table = stacked(call, tables)
    if given and with_changed_copies(walk, list(given.parts())):
        table = table.knowing(Resampled(call.at, "augmented", table.rows))
    if len(tables) > 1 and tables[0].made_of("blank"):
        table = gathered(table, call.at, walk.loops)
    if "keys" in call.kwargs and table.pieces:
        table = table._replace(pieces=tuple(_keyed(list(table.pieces), call.kwargs["keys"])))
    indexes = isinstance(given, Seq) and all(
        isinstance(item, Data) and item.kind == "index" for item in given.parts()
    )
    return Data(table, "index" if indexes else "frame" if kind == "frame" else "array")


@function("numpy.hstack numpy.column_stack numpy.dstack scipy.hstack torch.hstack")
def _hstack(walk: Walker, call: Call) -> Value:
    """Single columns of the two sides of a split are joined end to end."""
    tables = _tables(walk, call, call.arg(0, "tup", "blocks"))
    cut = tables[0].rows.parted_by(tables[-1].rows)
    flat = call.last_name == "hstack" and cut and not cut.incidental and tables[0].columns.single
    return Data(stacked(call, tables) if flat else side_by_side(tables), "array")


@function("numpy.stack torch.stack tensorflow.stack")
def _stack(walk: Walker, call: Call) -> Value:
    return Data(as_data(walk, call.arg(0), call.site).table, "array")


@method("append _append vstack union extend", Data)
def _append(walk: Walker, call: Call, data: Data) -> Value | None:
    value = call.arg(0, "other", "values")
    if value is None:
        return None
    if (data.kind is None and not (isinstance(value, Data) and value.kind == "frame")) or (
        data.kind == "array" and call.name.startswith(".")
    ):
        change(walk, data, data.table.marked(marks_in(value)))  # A list, perhaps.
        return NONE
    others = _tables(walk, call, value) if isinstance(value, Seq) else [as_data(walk, value, call.site).table]
    if call.name == "numpy.append" and along_columns(call, 1):
        return Data(side_by_side([data.table, *others]), "array")
    loop = walk.repeating
    fixed = isinstance(value, Data) and loop is not None and value.born < loop.born and value.kind == "frame"
    if data.table.made_of("blank") and not any(
        table.grain == "rows" and has_rows(table) and not table.made_of("made") for table in others
    ):
        made = Data.new(call.site, "made", data.kind)
        made.table = made.table.marked(marks_in(data, value))
        return made
    return Data(stacked(call, [data.table, *others], repeatedly=fixed), data.kind)


@method("merge join merge_asof join_asof hstack", Data)
def _merge(walk: Walker, call: Call, data: Data) -> Value | None:
    other = call.arg(0, "right", "other")
    if other is None or (
        (data.kind is None and not (isinstance(other, Data) and other.kind)) and call.last_name == "join"
    ):
        return None
    tables = [data.table, *_tables(walk, call, other if isinstance(other, Seq) else Seq.of([other]))]
    keys = column_names(call.arg(None, "on", "left_on")) or []
    mention(walk, data.table, keys, "merge", call.site)
    if call.last_name.endswith("asof"):
        direction = key_of(call.arg(None, "direction", "strategy") or Const("backward"))
        if direction in ("forward", "nearest"):
            tables[1] = tables[1].marked(
                frozenset([Windowed(call.at, f"a {direction} `{call.last_name}`", True)])
            )
        tables[0] = tables[0].knowing(Ordered(call.at, "joined by time", tables[0].rows, in_order=True))
    if call.constant(None, "how") == "right":
        tables.reverse()
    main = next((table for table in tables if has_rows(table)), tables[0])
    others = [_joined_in(table, keys) for table in tables if table is not main]
    inner = call.constant(None, "how", default="left" if call.last_name == "join" else "inner") == "inner"
    joined = side_by_side([main, *others])
    return Data(joined.knowing(Thinned(call.at)) if inner and any(map(has_rows, others)) else joined, "frame")


def _joined_in(table: Table, keys: Sequence[object]) -> Table:
    """What the other table of a join brings: its columns without the keys, and not its rows' history."""
    columns = table.columns
    named = {name: column for name, column in columns.named.items() if name not in keys}
    if table.made_of("aggregate"):
        named = {
            (name, table.rows): column for name, column in named.items() if _is_summary_of(name, column)
        } | {name: column for name, column in named.items() if not _is_summary_of(name, column)}
    facts = frozenset(
        fact for fact in table.facts if isinstance(fact, Ordered) and fact.why == "joined by time"
    )
    return table._replace(columns=columns._replace(named=named, dropped=columns.dropped), facts=facts)


def _is_summary_of(name: object, column: Column) -> bool:
    """It still has the name of the column that it sums up, so the join will give it a suffix."""
    return column.origin is not None and column.origin.name == name


def bracketed(walk: Walker, joiner: Ref, keys: Sequence[Value], site: Site) -> Value:
    """`np.c_[a, b]` and `np.r_[a, b]`."""
    tables = [as_data(walk, key, site).table for key in keys]
    across = joiner.name.endswith("c_")
    return Data(side_by_side(tables) if across else stacked(new_call(walk, site, keys), tables), "array")
