"""Softmax and argmax, whose meaning depends on the axis that they run along."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Prediction
from mlmistakes_lint.events.networks import AlongAxis
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.observers import operation
from mlmistakes_lint.libraries.deep_learning.shapes import reduced, tensor_of
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data
from mlmistakes_lint.values.tensors import Tensor


def _is_predicted(value: Value) -> bool:
    return isinstance(value, Data) and bool(value.table.marks(Prediction))


def softmax(walk: Walker, site: Site, tensor: Tensor, made: Call, predicted: bool = False) -> Tensor:
    """Given no axis, PyTorch takes the second of a matrix, and the others take the last."""
    axis = made.constant(0, "dim", "axis") if "softmax" in made.last_name.lower() else None
    if axis is None and made.name.startswith(("keras.", "tensorflow.")):
        axis = -1
    elif axis is None and tensor.rank in (2, None) and not made.name.startswith("scipy."):
        axis = 1
    if type(axis) is int and tensor.layer:
        walk.record(AlongAxis(walk.at(site), "softmax", axis, tensor, predicted))
    return Tensor(tensor.dims, tensor.layer)


@operation("softmax log_softmax")
def _softmax(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    return softmax(walk, call.site, tensor_of(subject), call, _is_predicted(subject))


@operation("argmax max")
def _argmax(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor | None:
    """PyTorch's `max` along an axis gives the positions too."""
    tensor = tensor_of(subject)
    if call.last_name == "max" and (isinstance(result, Data) or call.name.startswith("builtins.")):
        return None
    axis = call.constant(0, "dim", "axis", default=0 if tensor.rank == 1 else None)
    if type(axis) is int and tensor.layer:
        walk.record(AlongAxis(call.at, "argmax", axis, tensor, _is_predicted(subject)))
    return Tensor(reduced(tensor, call))
