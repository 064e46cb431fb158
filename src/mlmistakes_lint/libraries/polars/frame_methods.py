"""The methods of Polars' frames and series that pandas lacks, or that mean something else there."""

from collections.abc import Hashable, Iterator
from functools import reduce

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.folding import fold
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.arithmetic import negated, operate
from mlmistakes_lint.libraries.dataframes.grouping import Grouped
from mlmistakes_lint.libraries.dataframes.indexing import drop_columns, read_column, write_columns, write_item
from mlmistakes_lint.libraries.dataframes.row_selection import filtered, select_rows
from mlmistakes_lint.libraries.deep_learning.hub_datasets import is_dataset
from mlmistakes_lint.libraries.deriving import (
    as_data,
    assigned,
    column_names,
    derived,
    has_rows,
    mention,
    side_by_side,
)
from mlmistakes_lint.libraries.dialects import replay
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.polars.lazy_expressions import (
    Context,
    Expression,
    Output,
    flattened,
    group_names,
    resolved,
)
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Origin
from mlmistakes_lint.values.kinds import HOLE, NONE, Const, Data, Map, Seq, Slice, Text

_IN_PANDAS = {
    "cum_max": "cummax",
    "cum_min": "cummin",
    "cum_prod": "cumprod",
    "gather": "take",
    "limit": "head",
    "to_dummies": "get_dummies",
    "drop_in_place": "pop",
    "sink_csv": "to_csv",
    "sink_parquet": "to_parquet",
    "write_ipc": "to_feather",
}
_LISTED = ("listed rows",)
_WINDOWS = [
    *(f"rolling_{name}" for name in "mean median sum min max std var quantile skew".split()),
    *(f"rolling_{name}_by" for name in "mean median sum min max std var quantile".split()),
    *(f"ewm_{name}" for name in "mean std var".split()),
]


def _has_expression(call: Call) -> bool:
    return any(isinstance(each, Expression) for each in flattened(call.arguments))


def _is_polars(call: Call) -> bool:
    """Or Spark. For calls whose arguments do not show it, and that would be errors in pandas."""
    return any(name in call.site.block.source.code for name in ("polars", "pyspark"))


def _outputs(context: Context, call: Call) -> Iterator[tuple[Output, Site]]:
    """What each argument of `select`, `with_columns` or `agg` gives, and where it is written."""
    given = [(None, each) for arg in call.args for each in _arguments(arg)]
    for name, value in [*given, *call.kwargs.items()]:
        site = value.site if isinstance(value, Expression) else call.site
        if isinstance(value, Data) and value.kind == "series":
            output = Output(value, None)
        else:
            output = context.columns(value, site)
        yield (output._replace(names=[name]) if name else output), site


def _arguments(value: Value) -> list[Value]:
    """A list of plain names stays whole, since it may stand for more names than it shows."""
    items = list(flattened([value]))
    return items if any(isinstance(each, Expression) for each in items) else [value]


def _named_columns(walk: Walker, output: Output, site: Site) -> Iterator[tuple[Hashable, Value]]:
    names = output.names or ()
    data = as_data(walk, output.value, site)
    sources = list(data.table.columns.named)
    for number, name in enumerate(names):
        apart = len(names) > 1 and len(sources) == len(names)
        yield name, derived(data, data.table.columns.select([sources[number]])) if apart else output.value


@method("with_columns", Data)
def _with_columns(walk: Walker, call: Call, data: Data) -> Value:
    result = Data(data.table, "frame")
    for output, site in _outputs(Context(walk, Data(data.table, "frame")), call):
        if output.names is None:
            write_item(walk, result, [Text(HOLE)], output.value, site)
        for name, value in _named_columns(walk, output, site):
            write_columns(walk, result, [name], value, site)
    return result


def _selected(context: Context, call: Call) -> Data | None:
    walk, tables = context.walk, []
    for output, site in _outputs(context, call):
        table = as_data(walk, output.value, site).table
        named = {
            name: assigned(walk, name, as_data(walk, value, site).table, site)
            for name, value in _named_columns(walk, output, site)
        }
        tables.append(table.having(Columns(named)) if named and table.rows else table)
    return Data(side_by_side(tables), "frame") if tables else None


@method("select", Data)
def _select(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind is None and not _has_expression(call):
        return None
    return _selected(Context(walk, Data(data.table, "frame")), call) if call.name == ".select" else None


@method("group_by", Data, first=True)
def _group_by(walk: Walker, call: Call, data: Data) -> Value:
    frame = Data(data.table, "frame")
    by = group_names(Context(walk, frame), call.args, call.site)
    mention(walk, data.table, by, "groupby", call.site)
    return Grouped(frame, by)


@method("group_by_dynamic", Data)
def _group_by_period(walk: Walker, call: Call, data: Data) -> Value | None:
    return replay(walk, call.site, data, "resample", Const("period"))


@method("agg", Grouped, first=True)
def _aggregate(walk: Walker, call: Call, grouped: Grouped) -> Value | None:
    if not _has_expression(call):
        return None
    result = _selected(Context(walk, grouped.data, grouped.by, aggregates=True), call)
    if result and not has_rows(result.table):
        return result
    lists = Data.new(call.site, "aggregate", "frame")
    lists.members.update({_LISTED: result} if result else {})
    return lists


@method("explode", Data, first=True)
def _explode(walk: Walker, call: Call, data: Data) -> Value | None:
    """The lists that `agg` made of each group's rows become those rows again."""
    return data.members.get(_LISTED)


@method("partition_by", Data)
def _partitions(walk: Walker, call: Call, data: Data) -> Value | None:
    frame, as_dict = Data(data.table, "frame"), call.constant(None, "as_dict", default=False)
    if as_dict is ...:
        return None
    group = Grouped(frame, group_names(Context(walk, frame), call.args, call.site)).one(call.at)
    return Map({Data.new(call.site): group}) if as_dict else Seq.of([group], exact=False)


@method("filter remove", Data, first=True)
def _filter(walk: Walker, call: Call, data: Data) -> Value | None:
    """Each keyword, unless it is one of pandas' `filter`, asks for a column's value."""
    frame, site = Data(data.table, "frame"), call.site
    given = [each for each in flattened(call.args) if isinstance(each, Expression) or _is_mask(each)]
    masks = [resolved(walk, each, frame) for each in given]
    if data.kind == "frame" and call.kwargs.keys().isdisjoint(("items", "like", "regex", "axis")):
        for name, value in call.kwargs.items():
            masks.append(operate(walk, "==", (read_column(walk, frame, name, site), value), site))
    if not masks:
        return None
    mask = reduce(lambda both, one: operate(walk, "&", (both, one), site), masks)
    if not _is_mask(mask):
        return Data(filtered(walk, data.table, mask, site), "frame")
    if call.last_name == "remove":
        mask = negated(as_data(walk, mask, site))
    return Data(select_rows(walk, data.table, mask, site), data.kind or "frame")


def _is_mask(value: Value) -> bool:
    return isinstance(value, Data) and value.kind == "mask"


@method("assign", Data, first=True)
def _assign(walk: Walker, call: Call, data: Data) -> Value | None:
    """With `pandas.col`. Each new column may read those before it."""
    if not _has_expression(call):
        return None
    for name, value in call.kwargs.items():
        result = replay(walk, call.site, data, "assign", **{name: resolved(walk, value, data)})
        data = as_data(walk, result, call.site)
    return data


@method("drop", Data, first=True)
def _drop(walk: Walker, call: Call, data: Data) -> Value | None:
    """It always drops columns."""
    if data.kind == "series" or not call.args or call.kwargs.keys() - {"strict"}:
        return None
    keys = [each for arg in call.args for each in _arguments(arg)]
    named = all(isinstance(name, str) for key in keys for name in column_names(key) or [None])
    if not _has_expression(call) and not (named and _is_polars(call)):
        return None
    table, context = data.table, Context(walk, Data(data.table, "frame"))
    for key in keys:
        names = context.output(key).names if isinstance(key, Expression) else column_names(key)
        table = drop_columns(walk, table, Seq.of(map(Const, names)) if names else None, call.site)
    return Data(table, "frame")


@method("sort", Data, first=True)
def _sort(walk: Walker, call: Call, data: Data) -> Value | None:
    in_polars_words = len(call.args) > 1 or "descending" in call.kwargs or _has_expression(call)
    if data.kind != "frame" or not in_polars_words:
        return None
    keys = [*call.args, *filter(None, [call.arg(None, "by")])]
    by = Seq.of(map(Const, group_names(Context(walk, data), keys, call.site)))
    flags = column_names(call.arg(None, "descending") or Const(False))
    ascending = Seq.of(Const(not flag) for flag in flags) if flags else walk.number()
    return replay(walk, call.site, data, "sort_values", by, ascending=ascending)


@method("unique", Data, first=True)
def _unique(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind != "frame" or call.name != ".unique" or is_dataset(data):
        return None
    return replay(
        walk,
        call.site,
        data,
        "drop_duplicates",
        call.arg(0, "subset") or Seq.of([]),
        call.arg(None, "keep") or NONE,
    )


@method("slice", Data)
def _slice(walk: Walker, call: Call, data: Data) -> Value | None:
    start, length = call.arg(0, "offset"), call.arg(1, "length") or NONE
    if start is None or data.kind is None:
        return None
    if length is NONE or (isinstance(start, Const) and start.value == 0):
        stop = length
    else:
        stop = fold("+", start, length) or walk.semantics.operate(walk, "+", (start, length), call.site)
    return Data(select_rows(walk, data.table, Slice(start, stop), call.site), data.kind)


@method("fill_null fill_nan", Data, first=True)
def _fill(walk: Walker, call: Call, data: Data) -> Value | None:
    strategy, site = call.constant(1, "strategy"), call.site
    if strategy in ("forward", "backward"):
        return replay(walk, site, data, f"{strategy}_fill")
    value = call.arg(0, "value")
    if strategy in ("mean", "min", "max"):
        value = replay(walk, site, data, strategy)
    elif isinstance(value, Expression):
        value = Context(walk, data).output(value).value
    else:
        return None
    return replay(walk, site, data, "fillna", value or NONE)


@method("forward_fill backward_fill", Data)
def _fill_along(walk: Walker, call: Call, data: Data) -> Value | None:
    """After a forward fill, a backward fill touches only the first rows."""
    if call.last_name == "backward_fill" and "filled forwards" not in data.members:
        return replay(walk, call.site, data, "bfill")
    return Data(data.table, data.kind, members={"filled forwards": NONE})


@method(_WINDOWS, Data)
def _window(walk: Walker, call: Call, data: Data) -> Value | None:
    if not call.name.startswith("."):
        return None
    window = replay(
        walk,
        call.site,
        data,
        "rolling",
        center=call.arg(None, "center") or NONE,
        closed=call.arg(None, "closed") or NONE,
    )
    return window and replay(walk, call.site, window, "mean")


@method(_IN_PANDAS, Data)
def _renamed(walk: Walker, call: Call, data: Data) -> Value | None:
    name = _IN_PANDAS[call.last_name]
    is_table = data.kind in ("frame", "series") and call.name.startswith(".")
    return replay(walk, call.site, data, name, *call.args, **call.kwargs) if is_table else None


@method("to_series", Data)
def _to_series(walk: Walker, call: Call, data: Data) -> Value | None:
    return Data(data.table, "series") if data.kind == "frame" and data.table.columns.single else None


@method("with_row_index with_row_count", Data)
def _numbered(walk: Walker, call: Call, data: Data) -> Value:
    name = call.constant(0, "name", default="index")
    return derived(data, data.table.columns.put(name, Column(Origin(name, call))), "frame")
