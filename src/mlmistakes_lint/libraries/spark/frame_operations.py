"""The methods of Spark's frames that neither pandas nor Polars has, or that mean something else there."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.indexing import select_columns, write_item
from mlmistakes_lint.libraries.dataframes.row_selection import complement, filtered
from mlmistakes_lint.libraries.deriving import as_data, derived
from mlmistakes_lint.libraries.dialects import library_of, replay
from mlmistakes_lint.libraries.estimators.splitting import part, with_rows
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.polars.lazy_expressions import (
    Context,
    Expression,
    flattened,
    group_names,
    resolved,
)
from mlmistakes_lint.libraries.spark.column_functions import is_descending
from mlmistakes_lint.libraries.spark.sessions import writer
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Map, Seq, Text, key_of

_MISSING = "pyspark.DataFrameNaFunctions"
_RENAMED = {
    **dict.fromkeys(("repartition", "coalesce", "checkpoint", "localCheckpoint", "toPandas", "hint"), "copy"),
    **dict.fromkeys(("unionByName", "unionAll"), "union"),
    **dict.fromkeys(("dropDuplicates", "distinct"), "drop_duplicates"),
    "groupBy": "group_by",
}


def _is_spark(data: Data) -> bool:
    return library_of(data.table) == "pyspark"


def frame_attribute(data: Data, name: str) -> Value | None:
    if name not in ("write", "na") or not _is_spark(data):
        return None
    return writer(data) if name == "write" else Thing(_MISSING, None, {"frame": data})


@method(_RENAMED, Data)
def _renamed(walk: Walker, call: Call, data: Data) -> Value | None:
    frame = Data(data.table, "frame")
    return replay(walk, call.site, frame, _RENAMED[call.last_name], *call.args) if data.kind else None


@method("fill drop replace", _MISSING)
def _missing(walk: Walker, call: Call, thing: Thing) -> Value | None:
    name = {"fill": "fillna", "drop": "dropna"}.get(call.last_name, call.last_name)
    return replay(walk, call.site, thing.attributes["frame"], name, *call.args, **call.kwargs)


@method("dropna", Data, first=True)
def _drop_missing(walk: Walker, call: Call, data: Data) -> Value | None:
    """Its first argument is no axis."""
    return replay(walk, call.site, data, "dropna") if call.args and _is_spark(data) else None


@method("fillna", Data, first=True)
def _fill_some(walk: Walker, call: Call, data: Data) -> Value | None:
    subset = call.arg(1, "subset")
    if subset is None or not _is_spark(data):
        return None
    values = Map({key_of(name): call.arg(0, "value") or NONE for name in flattened([subset])})
    return replay(walk, call.site, data, "fillna", values)


@method("withColumn withColumns", Data)
def _with_columns(walk: Walker, call: Call, data: Data) -> Value:
    frame, result = Data(data.table, "frame"), Data(data.table, "frame")
    first = call.arg(0, "colName") or NONE
    given = {first: call.arg(1, "col") or NONE}
    if isinstance(first, Map):
        given = {key if isinstance(key, Value) else Const(key): each for key, each in first.entries.items()}
    for name, value in given.items():
        write_item(walk, result, [name], resolved(walk, value, frame), call.site)
    return result


@method("withColumnRenamed", Data)
def _rename(walk: Walker, call: Call, data: Data) -> Value | None:
    mapping = Map({key_of(call.arg(0, "existing") or NONE): call.arg(1, "new") or NONE})
    return replay(walk, call.site, Data(data.table, "frame"), "rename", columns=mapping)


@method("where filter", Data, first=True)
def _where(walk: Walker, call: Call, data: Data) -> Value | None:
    condition = call.arg(0, "condition")
    if not call.name.startswith(".") or condition is None:
        return None
    if isinstance(condition, Const | Text):
        return replay(walk, call.site, data, "query", condition) if _is_spark(data) else None
    picks = call.last_name == "where" and (isinstance(condition, Expression) or _is_spark(data))
    return replay(walk, call.site, data, "filter", condition) if picks else None


@method("orderBy", Data)
@method("sort", Data, first=True)
def _sort(walk: Walker, call: Call, data: Data) -> Value | None:
    if call.last_name == "sort" and not _is_spark(data):
        return None
    frame, keys = Data(data.table, "frame"), list(flattened(call.args))
    by = Seq.of(map(Const, group_names(Context(walk, frame), keys, call.site)))
    ascending = call.arg(None, "ascending") or Seq.of(Const(not is_descending(walk, key)) for key in keys)
    return replay(walk, call.site, frame, "sort_values", by, ascending=ascending)


@method("subtract exceptAll", Data, first=True)
def _without(walk: Walker, call: Call, data: Data) -> Value | None:
    if call.last_name == "subtract" and not _is_spark(data):
        return None
    other = as_data(walk, call.arg(0, "other"), call.site).table
    return Data(complement(walk, data.table, other, call.site), "frame")


@method("sample sampleBy", Data, first=True)
def _sample(walk: Walker, call: Call, data: Data) -> Value | None:
    """Whether to replace comes first, and may be left out."""
    if not _is_spark(data) or "frac" in call.kwargs:
        return None
    if call.last_name == "sampleBy":
        return Data(filtered(walk, data.table, call, call.site), "frame")
    flag = call.constant(0, "withReplacement")
    share = call.arg(int(isinstance(call.constant(0), bool)), "fraction") or walk.number()
    options = {"frac": share, "replace": Const(flag is True), "seed": call.arg(2, "seed") or NONE}
    return replay(walk, call.site, data, "sample", **options)


@method("randomSplit", Data)
def _random_split(walk: Walker, call: Call, data: Data) -> Value:
    weights, seed = call.arg(0, "weights") or NONE, key_of(call.arg(1, "seed") or NONE)
    listed = isinstance(weights, Seq) and weights.items.exact and len(weights.items.values) > 1
    split = Split(call.at, "holdout", call.last_name, random=True, seed=seed, call=call)
    split.sides = len(list(weights.parts())) if listed else 2
    numbers = weights.constants() if isinstance(weights, Seq) else None
    if numbers and all(isinstance(each, int | float) and each > 0 for each in numbers):
        split.share = numbers[-1] / sum(numbers)
    key = ("holdout", object() if seed is None else seed, key_of(weights))
    [sides] = part(walk, split, [with_rows(walk, data, call).table], key)
    return Seq.of(Data(side, "frame") for side in sides)


@method("agg", Data, first=True)
def _aggregate(walk: Walker, call: Call, data: Data) -> Value | None:
    if not any(isinstance(each, Expression) for each in flattened(call.args)):
        return None
    return replay(walk, call.site, Data(data.table, "frame"), "select", *call.args)


@method("first asDict", Data)
def _first(walk: Walker, call: Call, data: Data) -> Value | None:
    """The one row of a frame of statistics."""
    return None if data.table.rows else data


@method("approxQuantile", Data)
def _quantile(walk: Walker, call: Call, data: Data) -> Value | None:
    columns = select_columns(walk, data.table, call.arg(0, "col") or NONE, call.site)
    return replay(walk, call.site, derived(data, columns, "series"), "quantile")
