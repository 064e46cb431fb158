"""Whether the higher or the lower values of a number are the better, through sums, means and signs."""

from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Prediction
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.observers import after, describe, operation
from mlmistakes_lint.libraries.deep_learning.shapes import broadcast, product, reduced, tensor_of
from mlmistakes_lint.libraries.specs import built_in
from mlmistakes_lint.libraries.tables.operations import ARITHMETIC
from mlmistakes_lint.project.specs import Metric
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Data, Either, Number
from mlmistakes_lint.values.tensors import Direction, Tensor

_OPPOSITE: dict[Direction | None, Direction | None] = {"higher": "lower", "lower": "higher", None: None}
_METRICS = {name: spec.better for name, spec in built_in(Metric).items()}


def better_of(value: Value | None) -> Direction | None:
    options = value.options if isinstance(value, Either) else (value,)
    found = {tensor_of(each).better for each in options if not isinstance(each, Const)}
    return found.pop() if len(found) == 1 else None


@after(_METRICS)
def _measured(walk: Walker, call: Call, result: Value) -> None:
    better = _METRICS[call.name]
    describe(result, None if better == "unknown" else Tensor(better=better), call.time)


@operation("mean sum nanmean average item")
def _summed_up(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    tensor = tensor_of(subject)
    return Tensor(reduced(tensor, call), better=tensor.better)


@operation(ARITHMETIC)
def _by_method(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor | None:
    other = call.arg(0, "other")
    return computed(ARITHMETIC[call.last_name], (subject, other)) if other else None


def computed(symbol: str, operands: Sequence[Value]) -> Tensor:
    """What is known of an operator's result."""
    first = tensor_of(operands[0])
    if len(operands) == 1:
        return Tensor(first.dims, better=_OPPOSITE[first.better])
    dims = (product if symbol == "@" else broadcast)(first, tensor_of(operands[1]))
    return Tensor(dims, first.layer if dims == first.dims else None, better=_better(symbol, *operands))


def _better(symbol: str, left: Value, right: Value) -> Direction | None:
    if symbol in ("==", "!="):
        predicted = [bool(each.table.marks(Prediction)) for each in (left, right) if isinstance(each, Data)]
        return None if sorted(predicted) != [False, True] else "higher" if symbol == "==" else "lower"
    if symbol not in ("+", "-", "*", "/"):
        return None
    mine, theirs = better_of(left), better_of(right)
    theirs = _OPPOSITE[theirs] if symbol in ("-", "/") else theirs
    if mine and theirs:
        return mine if mine == theirs else None
    known, other = (mine, right) if mine else (theirs, left)
    if symbol in ("+", "-"):
        return known if isinstance(other, Const | Number) else None
    if isinstance(other, Const):
        return None if not is_number(other) else known if other.value > 0 else _OPPOSITE[known]
    return known if isinstance(other, Number) or (mine and symbol == "/") else None  # A count, or a total.
