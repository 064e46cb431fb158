"""`pyspark.sql.functions` and windows. A column waits for its frame, as an expression of Polars does."""

from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.folding import fold
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import as_data, derived, is_string
from mlmistakes_lint.libraries.dialects import replay
from mlmistakes_lint.libraries.handlers import FUNCTIONS, function, method
from mlmistakes_lint.libraries.makers import maker
from mlmistakes_lint.libraries.polars.lazy_expressions import (
    Context,
    Expression,
    Output,
    flattened,
    group_names,
)
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Ref, Seq, key_of

_WINDOW = "pyspark.WindowSpec"
_AS_METHODS = {
    **{name: name for name in "mean median min max sum count log log1p log2 log10 exp expm1".split()},
    **{name: name for name in "abs sqrt floor ceil round pow isnan isnull".split()},
    **dict.fromkeys(("stddev", "stddev_samp", "stddev_pop"), "std"),
    **dict.fromkeys(("percentile", "percentile_approx"), "quantile"),
    **dict.fromkeys(("asc", "desc"), "copy"),
    **dict.fromkeys(("coalesce", "nanvl"), "fillna"),
    "avg": "mean",
    "variance": "var",
    "countDistinct": "nunique",
    "lag": "shift",
}
"""The method of a series that each function of a column is."""

function("pyspark.col pyspark.column")(FUNCTIONS["polars.col"])
function("pyspark.lit")(FUNCTIONS["polars.lit"])


def _column(walk: Walker, call: Call) -> Expression:
    """A function's first argument: an expression, a frame's column, or a name."""
    given = call.arg(0, "col") or NONE
    if isinstance(given, Data):
        return Expression(call.site, lambda context: Output(given, list(given.table.columns.named)))
    return Expression(call.site, lambda context: context.columns(given, call.site))


@function(f"pyspark.{name}" for name in _AS_METHODS)
def _apply(walk: Walker, call: Call) -> Value | None:
    name = _AS_METHODS[call.last_name]
    rest = (
        [call.arg(1, "offset") or Const(1)] if name == "shift" else call.args[1:] if name == "fillna" else ()
    )
    return replay(walk, call.site, _column(walk, call), name, *rest)


@function("pyspark.lead")
def _lead(walk: Walker, call: Call) -> Value | None:
    periods = fold("*", call.arg(1, "offset") or Const(1), Const(-1)) or Const(-1)
    return replay(walk, call.site, _column(walk, call), "shift", periods)


@function("pyspark.to_date pyspark.to_timestamp")
def _to_date(walk: Walker, call: Call) -> Value:
    def compute(context: Context) -> Output:
        value, names = context.output(_column(walk, call))
        data = as_data(walk, value, call.site)
        return Output(derived(data, data.table.columns.map(lambda each: each._replace(dated=True))), names)

    return Expression(call.site, compute)


@function("pyspark.when")
def _when(walk: Walker, call: Call) -> Value | None:
    return _then(walk, call, FUNCTIONS["polars.when"](walk, call))


@method("when", Expression, first=True)
def _else_when(walk: Walker, call: Call, earlier: Expression) -> Value | None:
    if len(call.args) != 2:
        return None
    return _then(walk, call, replay(walk, call.site, earlier, "when", call.args[0]))


def _then(walk: Walker, call: Call, condition: Value | None) -> Value | None:
    """A string is a literal here, where to Polars it names a column."""
    value = call.arg(1, "value") or NONE
    return condition and replay(walk, call.site, condition, "then", NONE if is_string(value) else value)


@method("isNull isNotNull", Data)
def _null(walk: Walker, call: Call, data: Data) -> Value | None:
    return replay(walk, call.site, data, "isnull" if call.last_name == "isNull" else "notnull")


@function("pyspark.partitionBy pyspark.orderBy")
def _window(walk: Walker, call: Call) -> Value:
    return _refine(walk, call, Thing(_WINDOW))


@method("partitionBy orderBy rowsBetween rangeBetween", _WINDOW)
def _refine(walk: Walker, call: Call, window: Thing) -> Value:
    part = "frame" if call.last_name.endswith("Between") else call.last_name
    return Thing(_WINDOW, call, {**window.attributes, part: Seq.of(flattened(call.args))})


def is_descending(walk: Walker, key: Value) -> bool:
    made = None if isinstance(key, Const) else maker(walk, key)
    return made is not None and made.last_name.startswith("desc")


def _reach(end: Value) -> dict[str, Value]:
    """The options of `rolling` for a window that ends here. One that is not known reads no forbidden row."""
    last = end.name.rpartition(".")[2] if isinstance(end, Ref) else key_of(end)
    if last in (0, "currentRow"):
        return {}
    ahead = last == "unboundedFollowing" or (isinstance(last, int) and last > 0)
    return {"center": Const(True)} if ahead else {"closed": Const("left")}


@method("over", Expression, first=True)
def _over(walk: Walker, call: Call, expression: Expression) -> Value | None:
    window = call.arg(0, "window")
    if not isinstance(window, Thing) or window.name != _WINDOW:
        return None
    keys, order, ends = (
        list((window.param(name) or NONE).parts()) for name in ("partitionBy", "orderBy", "frame")
    )

    def compute(context: Context) -> Output:
        inner = replace(context, by=group_names(context, keys, call.site), aggregates=False, done={})
        if not order:
            return inner.output(expression)
        inner.window = _reach(ends[-1] if ends else Const(0))
        return inner.in_order(expression, call, descending=is_descending(walk, order[0]))

    return Expression(expression.site, compute)
