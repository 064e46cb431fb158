"""Polars expressions. Each waits for a frame, and then replays the handlers of its steps on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.arithmetic import operate
from mlmistakes_lint.libraries.dataframes.grouping import Grouped
from mlmistakes_lint.libraries.dataframes.indexing import drop_columns, read_column, select_columns
from mlmistakes_lint.libraries.dataframes.pointwise import reshaped
from mlmistakes_lint.libraries.deriving import as_data, column_names, derived, has_rows, mention, side_by_side
from mlmistakes_lint.libraries.dialects import replay
from mlmistakes_lint.libraries.handlers import ANY, function, method
from mlmistakes_lint.libraries.tables import operations
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import NONE, Const, Data, Seq
from mlmistakes_lint.values.marks import Reordered

_NAMESPACES = ("str", "dt", "cat", "list", "arr", "struct", "name")
_SELECTORS = """numeric float integer string categorical boolean temporal by_dtype starts_with ends_with
contains matches nth"""
_REDUCTIONS = operations.STATISTICS | operations.COUNTS | {"first", "last"}


class Output(NamedTuple):
    value: Value
    names: Sequence[Hashable] | None
    """What its columns will be called, if that is known."""


@dataclass(eq=False)
class Context:
    """The frame that expressions are evaluated on, and its groups within `over` or `agg`."""

    walk: Walker
    frame: Data
    by: tuple[Hashable, ...] | None = None
    aggregates: bool = False
    done: dict[Expression, Output] = field(default_factory=dict)
    window: dict[str, Value] | None = None
    """The options of `rolling`, if statistics are taken over a moving window."""

    def output(self, value: Value) -> Output:
        """A plain value is a literal."""
        if not isinstance(value, Expression):
            return Output(value, None)
        if value not in self.done:
            self.done[value] = value.compute(self)
        return self.done[value]

    def in_order(self, expression: Expression, call: Call, *, descending: bool) -> Output:
        """Evaluate on the rows as a window sorts them, which is taken to be by time."""
        table = self.frame.table
        order = Reordered(call.at, call, False, -1 if descending else 1)
        value, names = replace(self, frame=Data(table._replace(order=order), "frame"), done={}).output(
            expression
        )
        result = as_data(self.walk, value, call.site)
        return Output(Data(result.table._replace(order=table.order), result.kind), names)

    def columns(self, key: Value, site: Site) -> Output:
        """A plain value names columns."""
        if isinstance(key, Expression):
            return self.output(key)
        names = column_names(key)
        if names and any(not isinstance(name, str) or name == "*" or name[:1] == "^" for name in names):
            return Output(derived(self.frame, self.frame.table.columns.some()), None)
        if names and len(names) == 1:
            return Output(
                Data(
                    as_data(self.walk, read_column(self.walk, self.frame, names[0], site), site).table,
                    "series",
                ),
                names,
            )
        chosen = select_columns(self.walk, self.frame.table, key, site)
        return Output(derived(self.frame, chosen), names)


@dataclass(eq=False)
class Expression(Value):
    site: Site
    compute: Callable[[Context], Output]
    branches: tuple[Value, ...] = ()
    """The conditions and values of an unfinished `when`, in turn."""
    selects: bool = False
    """It is a selector, on which operators work as on a set of columns."""

    @property
    def attributes(self) -> dict[Hashable, Value]:
        return {name: Namespace(self, name) for name in _NAMESPACES}


@dataclass(eq=False)
class Namespace(Value):
    expression: Expression
    kind: str


def flattened(values: Iterable[Value]) -> Iterator[Value]:
    """Arguments may come one by one or in lists."""
    for value in values:
        if isinstance(value, Seq):
            yield from flattened(value.parts())
        else:
            yield value


def _key(call: Call) -> Value:
    return call.args[0] if len(call.args) == 1 else Seq.of(call.args, exact=call.complete)


def operation(symbol: str, operands: Sequence[Value], site: Site) -> Expression | None:
    """An operator with an expression on either side. The leftmost one names the result."""
    if not any(isinstance(each, Expression) for each in operands):
        return None

    selectors = [each for each in operands if isinstance(each, Expression) and each.selects]
    if (
        symbol in ("~", "-", "|", "&", "^")
        and len(selectors) == len(operands)
        and (symbol, len(operands)) != ("-", 1)
    ):
        return Expression(site, partial(_set_operation, symbol, selectors, site), selects=True)

    def compute(context: Context) -> Output:
        outputs = [context.output(each) for each in operands]
        names = next((each.names for each in outputs if each.names), None)
        return Output(operate(context.walk, symbol, [each.value for each in outputs], site), names)

    return Expression(site, compute)


def _set_operation(symbol: str, selectors: Sequence[Expression], site: Site, context: Context) -> Output:
    walk, outputs = context.walk, [context.output(each) for each in selectors]
    first = context.frame if symbol == "~" else as_data(walk, outputs[0].value, site)
    names = outputs[-1].names
    if symbol in ("~", "-"):
        kept = drop_columns(walk, first.table, Seq.of(map(Const, names)) if names else None, site)
        return Output(Data(kept, "frame"), None)
    if symbol == "|":
        return Output(
            Data(side_by_side([as_data(walk, each.value, site).table for each in outputs]), "frame"), None
        )
    return Output(derived(first, first.table.columns.some()), None)


def resolved(walk: Walker, value: Value, frame: Data) -> Value:
    """What an argument is on this frame, if it is an expression."""
    return Context(walk, frame).output(value).value if isinstance(value, Expression) else value


@function("polars.col polars.by_name pandas.col")
def column(walk: Walker, call: Call) -> Expression:
    selects = call.last_name == "by_name"
    return Expression(call.site, lambda context: context.columns(_key(call), call.site), selects=selects)


@function("polars.lit")
def _literal(walk: Walker, call: Call) -> Value:
    return Expression(call.site, lambda context: Output(call.arg(0, "value") or NONE, ["literal"]))


@function("polars.all polars.exclude")
def _all_but(walk: Walker, call: Call) -> Value:
    result = _exclude(walk, call, Expression(call.site, lambda context: Output(context.frame, None)))
    result.selects = True
    return result


@method("exclude", Expression)
def _exclude(walk: Walker, call: Call, expression: Expression) -> Expression:
    def compute(context: Context) -> Output:
        data = as_data(walk, context.output(expression).value, call.site)
        return Output(Data(drop_columns(walk, data.table, _key(call), call.site), "frame"), None)

    return Expression(call.site, compute)


@function(f"polars.{name}" for name in _SELECTORS.split())
def _selector(walk: Walker, call: Call) -> Value:
    def compute(context: Context) -> Output:
        columns = context.frame.table.columns.some(numeric=call.last_name == "numeric")
        return Output(derived(context.frame, columns), None)

    return Expression(call.site, compute, selects=True)


@function(f"polars.{name}" for name in "mean median std var min max sum count n_unique first last".split())
def _shorthand(walk: Walker, call: Call) -> Value:
    """`pl.mean("a")` is `pl.col("a").mean()`."""
    return _step(walk, Call(call.at, f".{call.last_name}", (), {}), column(walk, call))


@function("polars.len")
def _length(walk: Walker, call: Call) -> Value:
    rows = Expression(
        call.site, lambda context: Output(derived(context.frame, Columns.one(Column()), "series"), ["len"])
    )
    return _step(walk, Call(call.at, ".size", (), {}), rows)


@function(f"polars.{name}_horizontal" for name in "sum mean min max any all".split())
def _horizontal(walk: Walker, call: Call) -> Value:
    def compute(context: Context) -> Output:
        outputs = [context.columns(each, call.site) for each in flattened(call.args)]
        inputs = [as_data(walk, each.value, call.site).table for each in outputs]
        whole = derived(context.frame, side_by_side(inputs).columns) if inputs else context.frame
        return Output(replay(walk, call.site, whole, "sum", axis=Const(1)) or whole, None)

    return Expression(call.site, compute)


@function("polars.when")
def _when(walk: Walker, call: Call) -> Value:
    return _branch(walk, call, None)


@method("when then otherwise", Expression)
def _branch(walk: Walker, call: Call, earlier: Expression | None) -> Expression:
    branches = (*(earlier.branches if earlier else ()), call.arg(0, "statement") or NONE)

    def compute(context: Context) -> Output:
        outputs = [
            context.columns(each, call.site)
            if isinstance(each, Const) and isinstance(each.value, str)
            else context.output(each)
            for each in branches
        ]
        values = [each.value for each in outputs]
        result = values.pop() if len(values) % 2 else NONE
        while values:
            value, condition = values.pop(), as_data(walk, values.pop(), call.site)
            result = replay(walk, call.site, condition, "numpy.where", value, result) or condition
        return Output(result, outputs[1].names if len(outputs) > 1 else None)

    return Expression(call.site, compute, branches)


@method("alias", Expression)
def _alias(walk: Walker, call: Call, expression: Expression) -> Value:
    names = column_names(call.arg(0, "name"))
    return Expression(expression.site, lambda context: Output(context.output(expression).value, names))


@method("over", Expression)
def _over(walk: Walker, call: Call, expression: Expression) -> Value:
    keys = [*call.args, *filter(None, [call.arg(None, "partition_by")])]

    def compute(context: Context) -> Output:
        inner = Context(walk, context.frame, group_names(context, keys, call.site))
        if "order_by" not in call.kwargs:
            return inner.output(expression)
        return inner.in_order(expression, call, descending=call.constant(None, "descending") is True)

    return Expression(call.site, compute)


def group_names(context: Context, keys: Iterable[Value], site: Site) -> tuple[Hashable, ...]:
    outputs = (context.columns(key, site) for key in flattened(keys))
    return tuple(name for output in outputs for name in output.names or [None])


@method(ANY, Expression)
def _step(walk: Walker, call: Call, expression: Expression) -> Value:
    name, site = call.last_name, call.site

    def compute(context: Context) -> Output:
        value, names = context.output(expression)
        data = as_data(walk, value, site)
        args = [context.output(each).value for each in call.args]
        kwargs = {keyword: context.output(each).value for keyword, each in call.kwargs.items()}
        if context.window is not None and name in _REDUCTIONS:
            moving = replay(walk, site, data, "rolling", **context.window)
            result = moving and replay(walk, site, moving, name)
        elif context.by is None or not has_rows(data.table):
            result = replay(walk, site, data, name, *args, **kwargs)
        elif name not in _REDUCTIONS:
            mention(walk, data.table, context.by, "group transform", site)
            result = replay(walk, site, data, name, *args, **kwargs)
        else:
            how = "agg" if context.aggregates else "transform"
            result = replay(walk, site, Grouped(data, context.by), how, Const(name))
        return Output(result or derived(data, data.table.columns.map(Column.anonymous)), names)

    return Expression(site, compute)


@method(ANY, Namespace)
def _in_namespace(walk: Walker, call: Call, namespace: Namespace) -> Value:
    def compute(context: Context) -> Output:
        value, names = context.output(namespace.expression)
        if namespace.kind == "name":
            return Output(value, _affixed(call, names))
        data = reshaped(as_data(walk, value, call.site))
        dated = namespace.kind == "dt" or call.last_name in ("to_date", "to_datetime", "strptime")
        return Output(
            derived(data, data.table.columns.map(lambda column: column._replace(dated=dated))), names
        )

    return Expression(call.site, compute)


def _affixed(call: Call, names: Sequence[Hashable] | None) -> list[Hashable] | None:
    affix = call.constant(0, "prefix", "suffix")
    if names is None or not isinstance(affix, str):
        return None
    return [f"{affix}{name}" if call.last_name == "prefix" else f"{name}{affix}" for name in names]
