"""Statistics by group."""

from collections.abc import Hashable
from dataclasses import dataclass

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.interpreter.calls import invoke
from mlmistakes_lint.interpreter.containers import any_item
from mlmistakes_lint.interpreter.objects import Function
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.indexing import select_columns
from mlmistakes_lint.libraries.dataframes.ordering import by_time, is_time
from mlmistakes_lint.libraries.dataframes.row_selection import filtered
from mlmistakes_lint.libraries.dataframes.series import fill_along_rows
from mlmistakes_lint.libraries.dataframes.summaries import inherited, statistic
from mlmistakes_lint.libraries.deriving import as_data, first_name, has_rows, is_string, mention, own_name
from mlmistakes_lint.libraries.dialects import replay
from mlmistakes_lint.libraries.handlers import ANY, dispatch, method
from mlmistakes_lint.libraries.tables import operations
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Origin
from mlmistakes_lint.values.kinds import Const, Data, Map, Ref, Seq, key_of
from mlmistakes_lint.values.marks import Ordered
from mlmistakes_lint.values.moment import Moment
from mlmistakes_lint.values.rows import Dataset, Rows
from mlmistakes_lint.values.table import Table

_RUNNING = frozenset(
    """shift diff pct_change ffill bfill backfill fillna interpolate cumsum cumprod cummax cummin cumcount
    ngroup rank""".split()
)
"""Given by name to `transform`, these are the methods of that name and no statistics."""


@dataclass(eq=False)
class Grouped(Value):
    data: Data
    by: tuple[Hashable, ...]

    def narrowed(self, walk: Walker, key: Value, site: Site) -> "Grouped":
        table = self.data.table
        if isinstance(key, Const):
            for name in self.by:
                mention(walk, table, [name], f"groups of {key.value}", site)
        chosen = table.having(select_columns(walk, table, key, site))
        return Grouped(Data(chosen, "series" if isinstance(key, Const) else "frame"), self.by)

    def one(self, at: Moment) -> Data:
        """Any one group."""
        table = self.data.table
        rows = table.rows.cut(self, 1, Split(at, "filter", by=self.by))
        return Data(table._replace(rows=rows), self.data.kind)


def grouping_names(walk: Walker, keys: Value | None, site: Site) -> tuple[Hashable, ...]:
    items = keys.items.values if isinstance(keys, Seq) else [keys]
    return tuple(
        item.value if isinstance(item, Const) else own_name(as_data(walk, item, site).table) for item in items
    )


@method("list tuple", Grouped)
def _listed(walk: Walker, call: Call, groups: Grouped) -> Value:
    """The pairs of a key and its rows."""
    return Seq.of([any_item(walk, groups, call.site)], exact=False)


@method("groupby group_by", Data)
def _group(walk: Walker, call: Call, data: Data) -> Value:
    by = grouping_names(walk, call.arg(0, "by"), call.site)
    mention(walk, data.table, by, "groupby", call.site)
    mention(walk, data.table, [name for name in by if is_time(data.table, name)], "groupby dates", call.site)
    return Grouped(data, by)


@method("resample asfreq", Data)
def _periods(walk: Walker, call: Call, data: Data) -> Value | None:
    if not isinstance(call.constant(0, "rule", "freq"), str):
        return None
    table = data.table.knowing(Ordered(call.at, "resampled in time", data.table.rows, in_order=True))
    result = Data(table, data.kind)
    if call.last_name == "resample":
        return Grouped(result, ("date",))
    return fill_along_rows(walk, call, result) if isinstance(call.constant(1, "method"), str) else result


def summarised(walk: Walker, table: Table, name: str, by: tuple[Hashable, ...], site: Site) -> Columns:
    """Each column's statistic by group. Its origin names the column and the statistic."""
    mark = statistic(walk, table, name, site, by)
    kept = inherited(walk, table) | ({mark} if has_rows(table) else set())
    renewed = table.columns.drop([] if table.columns.single else by).renewed(mark)
    return renewed.map(lambda column: column._replace(marks=kept, form=None))


def _aggregate(call: Call, table: Table, columns: Columns, by: tuple[Hashable, ...]) -> Data:
    """A new table with a row for each group."""
    rows = Rows.of(Dataset(call.site, "aggregate"))
    result = Table(rows, columns)
    dated = [name for name in by if name is not None and is_time(table, name)]
    if dated and len(by) == 1:
        at = by_time(call.at, table, dated[0])
        result = result.knowing(Ordered(at, f"summed up by `{dated[0]}`", rows, in_order=True))
    return Data(result, "series" if columns.single else "frame")


def _statistic_name(value: Value | None) -> str:
    if isinstance(value, Ref):
        return value.name.rpartition(".")[2]
    return str(value.value) if is_string(value) else "statistic"


@method(operations.STATISTICS | operations.COUNTS | {"first", "last", "nth", "describe"}, Grouped)
def _reduce(walk: Walker, call: Call, grouped: Grouped) -> Value:
    table = grouped.data.table
    mention(walk, table, grouped.by, f"group {call.last_name}", call.site)
    columns = summarised(walk, table, call.last_name, grouped.by, call.site)
    if call.last_name in operations.COUNTS:
        columns = Columns.one(Column(marks=columns.marks))
    return _aggregate(call, table, columns, grouped.by)


@method("agg aggregate", Grouped)
def _aggregate_by(walk: Walker, call: Call, grouped: Grouped) -> Value:
    table, how = grouped.data.table, call.arg(0, "func")
    mention(walk, table, grouped.by, "group agg", call.site)
    columns = summarised(walk, table, _statistic_name(how), grouped.by, call.site)
    if isinstance(how, Map) and how.exact:
        columns = columns.select(how.entries)
    elif how is None:  # `agg(name=(column, statistic))`
        sources = {name: first_name(next(iter(spec.parts()), None)) for name, spec in call.kwargs.items()}
        columns = Columns({name: columns.get(source) for name, source in sources.items()})
    result = _aggregate(call, table, columns, grouped.by)
    return Data(result.table, "frame") if isinstance(how, Seq | Map | None) else result


@method("transform apply", Data, first=True)
def _by_name(walk: Walker, call: Call, data: Data) -> Value | None:
    name = _statistic_name(call.arg(0, "func"))
    if data.kind is None or name not in _RUNNING:
        return None
    options = {keyword: value for keyword, value in call.kwargs.items() if keyword != "func"}
    positional = call.args[1:] if isinstance(call.receiver, Grouped) else ()
    return replay(walk, call.site, data, name, *positional, **options)


@method("pivot_table", Data)
def _pivot(walk: Walker, call: Call, data: Data) -> Value:
    by = grouping_names(walk, call.arg(1, "index"), call.site)
    table, values = data.table, call.arg(0, "values")
    table = table.having(select_columns(walk, table, values, call.site)) if values else table
    name = _statistic_name(call.arg(3, "aggfunc") or Const("mean"))
    result = _aggregate(call, table, summarised(walk, table, name, by, call.site), by)
    return Data(result.table, "frame")


@method("transform apply progress_apply", Grouped)
def _transform(walk: Walker, call: Call, grouped: Grouped) -> Value:
    table, how = grouped.data.table, call.arg(0, "func")
    mention(walk, table, grouped.by, "group transform", call.site)
    if running := _by_name(walk, call, Data(table, grouped.data.kind or "frame")):
        return running
    if isinstance(how, Function):
        group = grouped.one(call.at)
        picked = [cut for cut in group.table.rows.cuts if cut not in table.rows.cuts]
        result = as_data(walk, invoke(walk, how, call.site, group), call.site)
        if result.table.rows.related(table.rows):
            return Data(result.table._replace(rows=result.table.rows.without(picked)), result.kind)
        if result.table.rows:
            return Data.new(call.site, kind=grouped.data.kind)
    columns = summarised(walk, table, _statistic_name(how), grouped.by, call.site)
    if _statistic_name(how) in operations.COUNTS:
        columns = Columns.one(Column(Origin(None), marks=columns.marks))
    if call.last_name == "transform":
        return Data(table.having(columns), grouped.data.kind)
    return _aggregate(call, table, columns, grouped.by)


@method("get_group head tail sample filter", Grouped)
def _some_rows(walk: Walker, call: Call, grouped: Grouped) -> Value | None:
    if call.last_name == "sample" and call.constant(None, "replace") is True:
        return dispatch(walk, call, Data(grouped.data.table, "frame"), "sample")
    if call.last_name != "filter" and key_of(call.arg(0, "n") or Const(0)) == 1:
        one_per_group = Data.new(call.site, "aggregate").table
        return Data(one_per_group.having(grouped.data.table.columns), grouped.data.kind)
    if call.last_name == "get_group":
        return grouped.one(call.at)
    return Data(filtered(walk, grouped.data.table, (grouped, call.last_name), call.site), grouped.data.kind)


@method(ANY, Grouped)
def _within_groups(walk: Walker, call: Call, grouped: Grouped) -> Value | None:
    """Lags, windows and fills work within a group as they do on the whole."""
    mention(walk, grouped.data.table, grouped.by, "group transform", call.site)
    return dispatch(walk, call, Data(grouped.data.table, grouped.data.kind or "frame"), call.last_name)
