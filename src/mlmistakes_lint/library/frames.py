"""Building frames, and adding, removing and renaming their columns."""

from mlmistakes_lint.flow.columns import Column, Columns, Origin
from mlmistakes_lint.flow.events import Call
from mlmistakes_lint.flow.marks import Thinned
from mlmistakes_lint.flow.values import NONE, Const, Data, Map, Names, Seq, Value, key_of, marks_in
from mlmistakes_lint.library.column_names import known_names
from mlmistakes_lint.library.data import (
    along_columns,
    as_data,
    change,
    column_names,
    derived,
    mention,
    own_name,
    result_of,
)
from mlmistakes_lint.library.indexing import drop_columns, read_column, select_columns, write_columns
from mlmistakes_lint.library.pointwise import computed
from mlmistakes_lint.library.registry import function, method
from mlmistakes_lint.library.row_selection import complement, filtered
from mlmistakes_lint.walk.containers import pair
from mlmistakes_lint.walk.walker import Walker


@function(
    "pandas.DataFrame pandas.Series pandas.from_dict pandas.from_records polars.DataFrame polars.Series"
)
def _construct(walk: Walker, call: Call) -> Value:
    content = call.arg(0, "data")
    kind = "series" if call.last_name == "Series" else "frame"
    if content is None or (isinstance(content, Seq | Map) and not any(content.parts())):
        data = Data.new(call.site, "blank")
        data.table = data.table.having(Columns({}))
    else:
        data = as_data(walk, content, call.site)
    table = data.table.marked(
        marks_in(*filter(None, [call.arg(None, "index")])) if not data.table.rows else frozenset()
    )
    if not table.rows:
        table = Data.new(call.site, "aggregate").table.marked(table.columns.marks)
    names = call.arg(None, "columns")
    if names is not None:
        select = data.kind == "frame" and not isinstance(content, Map | Seq)
        table = table.having(
            select_columns(walk, table, names, call.site) if select else relabelled(table.columns, names)
        )
    return Data(table, "series" if kind == "series" else "frame")


def relabelled(columns: Columns, names: Value) -> Columns:
    """The same values under the given names."""
    known = known_names(names) if isinstance(names, Names) else column_names(names)
    if known is None:
        same = isinstance(names, Names) and names.selection.extent == "all"
        return columns if same else columns.some()
    if columns.rest is None and len(known) == len(columns.named):
        renamed = zip(known, columns.named.values(), strict=True)
        return Columns(
            {
                name: column._replace(
                    origin=column.origin or Origin(name, columns.named.keys().__class__ and object())
                )
                for name, column in renamed
            }
        )
    if all(name in columns.named for name in known):
        return columns.select(known)
    whole, version = columns.blended(), object()
    return Columns(
        {name: Column(Origin(name, version), marks=whole.marks, form=whole.form) for name in known}
    )


@method("drop drop_columns remove_columns", Data)
def _drop(walk: Walker, call: Call, data: Data) -> Value | None:
    table, labels = data.table, call.arg(0, "labels")
    columns = call.arg(None, "columns")
    if columns is None and labels is None and "index" not in call.kwargs:
        return None
    load = table.rows[0].dataset.load if table.rows else None
    always_columns = call.last_name != "drop" or bool(load and load.name.startswith("polars."))
    across = always_columns or along_columns(call, 1)
    if columns is not None or across:
        several = Seq.of(call.args) if always_columns and len(call.args) > 1 else labels
        table = drop_columns(walk, table, columns or several, call.site)
    elif across is None:
        table = drop_columns(walk, table, None, call.site)
    else:
        index = call.arg(0, "labels", "index")
        if isinstance(index, Data) and index.kind == "index":
            table = complement(walk, table, index.table, call.site)._replace(pieces=table.pieces)
    if data.kind is None and (across or columns is not None):
        walk.journal.set(data, "kind", "frame")
    return result_of(walk, call, data, table)


@method("delete", Data)
def _delete(walk: Walker, call: Call, data: Data) -> Value | None:
    if not call.name.startswith("numpy."):
        return None
    if along_columns(call, 1) is not False:
        return derived(data, data.table.columns.some())
    return Data(
        complement(walk, data.table, as_data(walk, call.arg(0), call.site).table, call.site), data.kind
    )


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
    return NONE


@method("assign", Data)
def _assign(walk: Walker, call: Call, data: Data) -> Value:
    result = Data(data.table, "frame")
    for name, value in call.kwargs.items():
        write_columns(
            walk, result, [name], computed(walk, call, value, result), call.arg_site(None, name) or call.site
        )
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
        columns = columns.drop(mapping.entries)
        columns = columns._replace(named={**columns.named, **moved})
    elif isinstance(mapping, Const) and columns.single:
        columns = Columns.one(columns.single, mapping.value)
    elif mapping is not None:
        columns = columns.some()
    return result_of(walk, call, data, data.table.having(columns))


@method("select_dtypes _get_numeric_data", Data)
def _select_dtypes(walk: Walker, call: Call, data: Data) -> Value:
    wanted, unwanted = call.arg(0, "include"), call.arg(1, "exclude")
    words = [
        getattr(each, "name", None) or key_of(each)
        for each in (wanted, *(wanted.parts() if wanted else ()))
        if each
    ]
    numeric = any(str(word).endswith("number") for word in words) or (
        wanted is None and (unwanted is None or key_of(unwanted) in ("object", ("object",)))
    )
    return derived(data, data.table.columns.some(numeric=numeric), "frame")


@method("filter reindex add_prefix add_suffix set_axis align", Data)
def _some_columns(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind is None:
        return None
    key = call.arg(0 if call.last_name == "filter" else None, "items", "columns")
    result = derived(
        data, select_columns(walk, data.table, key, call.site) if key else data.table.columns.some()
    )
    if call.last_name == "align":
        other = as_data(walk, call.arg(0, "other"), call.site)
        return pair(result, derived(other, other.table.columns.some()))
    return result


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
    return result_of(walk, call, data, data.table.knowing(Thinned(call.at, tuple(filter(None, names)))))


@method("query", Data)
def _query(walk: Walker, call: Call, data: Data) -> Value | None:
    """The text is not parsed: two different queries of one frame are taken to be two sides of a split."""
    if data.kind is None:
        return None
    table = filtered(walk, data.table, "query", call.site)
    split = table.rows[0].cuts[-1].split if table.rows and table.rows[0].cuts else None
    if split:
        table = data.table.holding(data.table.rows.cut("query", key_of(call.arg(0, "expr") or NONE), split))
    return result_of(walk, call, data, table)


@method("iterrows itertuples items iteritems iter_rows", Data)
def _iterate(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind is None:
        return None
    row = Data(data.table._replace(grain="row") if data.table.rows else data.table, data.kind)
    item = row if call.last_name in ("itertuples", "iter_rows") else pair(walk.number(), row)
    return Seq.of([item], exact=False)
