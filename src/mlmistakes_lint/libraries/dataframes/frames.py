"""Building frames, and adding, removing and renaming their columns."""

import re
from collections.abc import Hashable
from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.alignment import labelled, paired_by_position
from mlmistakes_lint.libraries.dataframes.column_names import known_names
from mlmistakes_lint.libraries.dataframes.indexing import (
    drop_columns,
    read_column,
    select_columns,
    write_columns,
)
from mlmistakes_lint.libraries.dataframes.pointwise import computed
from mlmistakes_lint.libraries.dataframes.row_selection import complement, filtered, select_rows
from mlmistakes_lint.libraries.dataframes.series import fill_along_rows
from mlmistakes_lint.libraries.deriving import (
    along_columns,
    any_row,
    as_data,
    assigned,
    change,
    column_names,
    derived,
    is_string,
    mention,
    only,
    own_name,
    result_of,
    suppose,
)
from mlmistakes_lint.libraries.dialects import library_of
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Origin
from mlmistakes_lint.values.kinds import (
    NONE,
    Const,
    Data,
    Kind,
    Map,
    Names,
    Ref,
    Seq,
    Span,
    key_of,
    marks_in,
    text_of,
)
from mlmistakes_lint.values.marks import Resampled, Supposed, Thinned
from mlmistakes_lint.values.table import Table


@function(
    """pandas.DataFrame pandas.Series pandas.from_dict pandas.from_records pandas.json_normalize
    polars.DataFrame polars.Series"""
)
def _construct(walk: Walker, call: Call) -> Value:
    name_first = call.name == "polars.Series" and is_string(call.arg(0))
    if name_first and (values := call.arg(1, "values")):
        table = as_data(walk, values, call.site).table
        name = call.constant(0)
        return Data(table.having(Columns.one(assigned(walk, name, table, call.site), name)), "series")
    content = call.arg(0, "data")
    data = _content(walk, call, content)
    table = data.table
    if not table.rows:  # A summary, such as a model's importances, gets rows of its own.
        marks = table.columns.marks | marks_in(call.arg(None, "index") or NONE)
        table = Data.new(call.site, "aggregate").table.marked(marks)
    if names := call.arg(None, "columns"):
        if data.kind == "frame" and not isinstance(content, Map | Seq):
            table = table.having(select_columns(walk, table, names, call.site))
        else:
            table = table.having(relabelled(table.columns, names))
    if data.kind == "array" or call.arg(1, "index"):
        table = labelled(table, call, afresh=call.complete and call.arg(1, "index") is None)
    kind: Kind = "series" if call.last_name == "Series" else "frame"
    return Data(table._replace(facts=table.facts - only(table.facts, Supposed)), kind)


def _content(walk: Walker, call: Call, content: Value | None) -> Data:
    if content is None or (isinstance(content, Seq | Map) and not any(content.parts())):
        return Data(Data.new(call.site, "blank").table.having(Columns({})))
    if isinstance(content, Map):
        columns = list(content.parts())
        paired = {name: paired_by_position(call.at, each, columns) for name, each in content.entries.items()}
        content = replace(content, entries=paired)
    data = as_data(walk, content, call.site)
    record = next(iter(content.parts())) if isinstance(content, Seq) and content.items.exact else None
    if (
        isinstance(record, Map)
        and record.exact
        and len(list(content.parts())) == 1
        and data.table.columns.rest
    ):
        return derived(data, relabelled(data.table.columns, Seq.of(map(Const, record.entries))))
    return data


def relabelled(columns: Columns, names: Value) -> Columns:
    """The same values under the given names."""
    known = known_names(names) if isinstance(names, Names) else column_names(names)
    if known is None:
        same = isinstance(names, Names) and names.selection.extent == "all"
        return columns if same else columns.some()
    if columns.rest is None and len(known) == len(columns.named):
        renamed = zip(known, columns.named.values(), strict=True)
        return Columns({name: _with_origin(column, name) for name, column in renamed})
    if all(name in columns.named for name in known):
        return columns.select(known)
    whole, version = columns.blended(), object()
    return Columns(
        {name: Column(Origin(name, version), marks=whole.marks, form=whole.form) for name in known}
    )


def _with_origin(column: Column, name: Hashable) -> Column:
    return column if column.origin else column._replace(origin=Origin(name, object()))


@method("drop drop_columns remove_columns", Data)
def _drop(walk: Walker, call: Call, data: Data) -> Value | None:
    table, labels, columns = data.table, call.arg(0, "labels"), call.arg(None, "columns")
    if columns is None and labels is None and "index" not in call.kwargs:
        return None
    always_columns = call.last_name != "drop" or library_of(table) in ("polars", "pyspark")
    if always_columns and len(call.args) > 1:
        labels = Seq.of(call.args)
    across = always_columns or columns is not None or along_columns(call, 1)
    if across:
        table = drop_columns(walk, table, columns or labels, call.site)
        if data.kind is None:
            suppose(walk, data, "frame", call.site)
            table = table.knowing(*data.table.facts)
    elif across is None:  # The axis is unknown, so any column may have gone.
        table = drop_columns(walk, table, None, call.site)
    elif isinstance(index := call.arg(0, "labels", "index"), Data) and index.kind == "index":
        table = complement(walk, table, index.table, call.site)._replace(pieces=table.pieces)
    elif index and _is_range(index) and table.rows:
        table = filtered(walk, table, ("not", key_of(index)), call.site)
    return result_of(walk, call, data, table)


def _is_range(value: Value) -> bool:
    return isinstance(value, Span) or (isinstance(value, Seq) and value.kind == "range")


@method("delete", Data)
def _delete(walk: Walker, call: Call, data: Data) -> Value | None:
    if not call.name.startswith("numpy."):
        return None
    if along_columns(call, 1) is not False:
        return derived(data, data.table.columns.some())
    index = as_data(walk, call.arg(0), call.site).table
    return Data(complement(walk, data.table, index, call.site), data.kind)


@method("pop", Data)
def _pop(walk: Walker, call: Call, data: Data) -> Value | None:
    key = call.arg(0, "item")
    if key is None:
        return None
    name = key.value if isinstance(key, Const) else key
    column = read_column(walk, data, name, call.site)
    change(walk, data, drop_columns(walk, data.table, key, call.site))
    return Data(column.table, column.kind) if isinstance(column, Data) else column


@method("get get_column", Data)
def _get(walk: Walker, call: Call, data: Data) -> Value | None:
    name = call.constant(0, "key")
    return read_column(walk, data, name, call.site) if isinstance(name, str) else None


@method("insert", Data)
def _insert(walk: Walker, call: Call, data: Data) -> Value | None:
    if call.name == "numpy.insert":
        return derived(data, data.table.columns.some())
    name, value = call.constant(1, "column"), call.arg(2, "value")
    if value is None:
        return None
    write_columns(walk, data, [name], value, call.site)
    columns = data.table.columns
    # The columns are no longer in the order in which they were named.
    change(walk, data, data.table.having(columns._replace(rest=columns.rest or Column())))
    return NONE


@method("assign", Data)
def _assign(walk: Walker, call: Call, data: Data) -> Value:
    result = Data(data.table, "frame")
    for name, value in call.kwargs.items():
        column = computed(walk, call, value, result)
        write_columns(walk, result, [name], column, call.arg_site(None, name) or call.site)
    return result


@method("rename rename_column", Data)
def _rename(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind is None and not call.kwargs:
        return None
    mapping, columns = call.arg(None, "columns") or call.arg(0, "mapper"), data.table.columns
    if isinstance(mapping, Map) and mapping.exact and all(isinstance(new, Const) for new in mapping.parts()):
        moved = {
            key_of(new): columns.get(old)
            for old, new in mapping.entries.items()
            if old in columns.named or columns.rest
        }
        places = [key_of(mapping.entries.get(name) or Const(name)) for name in columns.named]
        columns = columns.drop(mapping.entries)
        named = {**columns.named, **moved}
        columns = columns._replace(named={**{name: named[name] for name in places}, **named})
    elif isinstance(mapping, Const) and columns.single:
        columns = Columns.one(columns.single, mapping.value)
    elif mapping is not None:
        columns = columns.some()
    return result_of(walk, call, data, data.table.having(columns))


@method("select_dtypes _get_numeric_data", Data)
def _select_dtypes(walk: Walker, call: Call, data: Data) -> Value:
    wanted, unwanted = call.arg(0, "include"), call.arg(1, "exclude")
    if wanted is None:
        numeric = unwanted is None or key_of(unwanted) in ("object", ("object",))
    else:
        numeric = any(map(_means_numbers, (wanted, *wanted.parts())))
    return derived(data, data.table.columns.some(numeric=numeric), "frame")


def _means_numbers(dtype: Value) -> bool:
    """`np.number` or `"number"`."""
    return str(dtype.name if isinstance(dtype, Ref) else key_of(dtype)).endswith("number")


@method("filter add_prefix add_suffix set_axis", Data)
def _some_columns(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind is None:
        return None
    key = call.arg(0, "items") if call.last_name == "filter" else None
    if key and call.constant(3, "axis") in (0, "index"):
        return Data(select_rows(walk, data.table, key, call.site), data.kind)
    return derived(
        data, select_columns(walk, data.table, key, call.site) if key else data.table.columns.some()
    )


@method("reindex", Data)
def _reindex(walk: Walker, call: Call, data: Data) -> Value | None:
    """The labels of other rows pick rows, as they do in `loc`."""
    if data.kind is None:
        return None
    table, labels, across = data.table, call.arg(0, "labels"), along_columns(call, None)
    columns = call.arg(None, "columns") or (labels if across is not False else None)
    index = call.arg(None, "index") or (labels if across is False else None)
    if columns:
        table = table.having(select_columns(walk, table, columns, call.site))
    if index and (_is_range(index) or (isinstance(index, Data) and index.kind == "index")):
        table = select_rows(walk, table, index, call.site)
    result = Data(table, data.kind)
    return fill_along_rows(walk, call, result) if isinstance(call.constant(1, "method"), str) else result


def _in_line_with(table: Table, leader: Table) -> Table:
    rows = leader.rows if table.rows.covers(leader.rows) else table.rows
    return table._replace(rows=rows, order=leader.order)


@method("align reindex_like", Data)
def _align(walk: Walker, call: Call, data: Data) -> Value | None:
    """Both come back in one order, and with the same columns unless only the rows are aligned."""
    if data.kind is None:
        return None
    other, axis = as_data(walk, call.arg(0, "other"), call.site), call.constant(2, "axis")
    mine, theirs = data.table, other.table
    if axis not in (1, "columns"):
        if call.last_name == "reindex_like" or call.constant(1, "join") == "right":
            mine = _in_line_with(mine, theirs)
        else:
            theirs = _in_line_with(theirs, mine)
    results = [Data(mine, data.kind), Data(theirs, other.kind)]
    if axis not in (0, "index"):
        results = [
            each if each.kind == "series" else derived(each, each.table.columns.some()) for each in results
        ]
    return pair(*results) if call.last_name == "align" else results[0]


@method("dropna drop_nulls", Data)
def _dropna(walk: Walker, call: Call, data: Data) -> Value:
    table = data.table
    table = table.having(table.columns.some()) if along_columns(call) else table.knowing(Thinned(call.at))
    return result_of(walk, call, data, table)


@method("drop_duplicates duplicated", Data)
def _drop_duplicates(walk: Walker, call: Call, data: Data) -> Value:
    names = column_names(call.arg(0, "subset")) or [own_name(data.table)]
    mention(walk, data.table, names, call.last_name, call.site)
    if call.last_name == "duplicated":
        return Data(data.table, "mask")
    pieces = data.table.pieces
    if call.constant(1, "keep") in (False, "none") and len(pieces) > 1:
        whole = next((each for each in pieces if all(each.rows.covers(other.rows) for other in pieces)), None)
        if whole:  # Each row of the other pieces is there twice, so they are taken away.
            facts = data.table.facts - only(data.table.facts - whole.facts, Resampled)
            table = data.table.holding(whole.rows)._replace(facts=facts)
            for piece in pieces:
                table = table if piece is whole else complement(walk, table, piece, call.site)
            return result_of(walk, call, data, table)
    return result_of(walk, call, data, data.table.knowing(Thinned(call.at, tuple(filter(None, names)))))


@method("query", Data)
def _query(walk: Walker, call: Call, data: Data) -> Value | None:
    """Only a leading `column ==` is read; two different queries are taken for the sides of a split."""
    if data.kind is None:
        return None
    table, text = data.table, key_of(call.arg(0, "expr") or NONE)
    if table.rows:
        at = walk.guessing(call.site, "no other query of this table picks any of the same rows")
        equal = re.findall(r"^\s*(\w+)\s*==[^|]*$", text_of(call.arg(0, "expr")))
        table = table.holding(table.rows.cut("query", text, Split(at, "filter", by=tuple(equal))))
    return result_of(walk, call, data, table)


@method("iterrows itertuples items iteritems iter_rows", Data)
def _iterate(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind is None:
        return None
    row = Data(any_row(data.table), data.kind)
    item = row if call.last_name in ("itertuples", "iter_rows") else pair(walk.number(), row)
    return Seq.of([item], exact=False)
