"""The dimensions of arrays and tensors, through the operations that are known to keep or change them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from types import EllipsisType

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.observers import after, describe, operation
from mlmistakes_lint.libraries.tables import networks as tables
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Const, Data, Number, Ref, Seq, Slice
from mlmistakes_lint.values.marks import Ordered, Supposed
from mlmistakes_lint.values.rows import Rows
from mlmistakes_lint.values.tensors import EXAMPLES, ONE, PLAIN, Dims, Size, Tensor

_CONVERSIONS = """copy astype clone detach cpu cuda to float double long int half type type_as contiguous
numpy requires_grad_ pin_memory to_numpy tolist array asarray ascontiguousarray float32 float64 tensor
as_tensor Tensor FloatTensor LongTensor DoubleTensor from_numpy Variable convert_to_tensor constant cast"""
_POINTWISE = """abs sqrt square pow sin cos tanh sigmoid exp log log1p expm1 clamp clip round nan_to_num
logsigmoid selu normalize layer_norm masked_fill"""
_ONE_LABEL = """make_regression make_classification make_moons make_circles make_blobs make_friedman1
load_iris load_wine load_digits load_diabetes load_breast_cancer load_boston fetch_california_housing"""


def size_of(value: Value | None) -> Size:
    """The size that a number asks for."""
    if isinstance(value, Number):
        return "rows" if isinstance(value.base, Rows) and (value.scale, value.offset) == (1, 0) else None
    number = value.value if isinstance(value, Const) else None
    return number if type(number) is int and number > 0 else None


def tensor_of(value: Value | None) -> Tensor:
    """What is known of anything that can be made an array of."""
    if isinstance(value, Data):
        return value.tensor if value.kind not in ("series", "frame") else _of_frame(value)
    if isinstance(value, Seq):
        return _of_list(value, 3)
    return Tensor(()) if isinstance(value, Number) or (value and is_number(value)) else PLAIN


def _of_list(items: Seq, depth: int) -> Tensor:
    values, exact = items.items
    inner = {
        (_of_list(each, depth - 1) if depth else PLAIN) if isinstance(each, Seq) else tensor_of(each)
        for each in values[:4]
    }
    size = len(values) if exact else None
    return (inner.pop() if len(inner) == 1 else PLAIN).stacked(size)


def _of_frame(data: Data) -> Tensor:
    table = data.table
    known = data.tensor.shaped(...)
    if not table.rows or any(type(fact) is Supposed for fact in table.facts):
        return known
    if data.kind == "series":
        if table.grain == "rows" and table.columns.single:
            return known.shaped("rows")
        is_cell = table.columns.single and data.owner and not table.marks(Ordered)
        return known.shaped() if is_cell else known
    if table.grain != "rows" or data.owner:
        return known
    named = table.columns.named
    as_chosen = all(isinstance(name, str) and column.form is not None for name, column in named.items())
    return known.shaped("rows", len(named) if named and as_chosen and not table.columns.rest else None)


@operation(_CONVERSIONS)
def _converted(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor | None:
    """`torch.FloatTensor(2, 3)` is given sizes."""
    return None if call.last_name.endswith("Tensor") and call.args else tensor_of(subject)


@operation(_POINTWISE)
def _pointwise(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    tensor = tensor_of(subject)
    return Tensor(tensor.dims, tensor.layer, better=tensor.better if call.last_name == "sqrt" else None)


@operation(name for name in tables.RECTIFIERS if name.islower())
def _rectified(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    return rectified(tensor_of(subject))


def rectified(tensor: Tensor) -> Tensor:
    return Tensor(tensor.dims, tensor.layer, tensor.unbounded and "unbounded values")


@after(".squeeze_ .unsqueeze_ .resize_ .t_ .transpose_ .sigmoid_ .clamp_ .clip_ .tanh_ .div_")
def _changed_in_place(walk: Walker, call: Call, result: Value) -> None:
    if isinstance(call.receiver, Data):
        walk.journal.set(call.receiver, "tensor", PLAIN)


def _axis(call: Call, position: int = 0) -> int | EllipsisType | None:
    """None if none is given, and `...` if it is unknown."""
    axis = call.constant(position, "dim", "axis")
    return axis if axis is None or type(axis) is int else ...


def _loosened(tensor: Tensor, axis: int | EllipsisType | None) -> Tensor:
    """After a change to an axis that cannot be placed."""
    return tensor.shaped(...) if axis in (0, ...) else tensor.loosened()


def without(tensor: Tensor, axis: int) -> Tensor:
    index = tensor.place(axis)
    if index is None:
        return _loosened(tensor, axis)
    return tensor.shaped(*tensor.dims[:index], *tensor.dims[index + 1 :])


@operation("squeeze")
def _squeezed(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    tensor, axis = tensor_of(subject), _axis(call)
    if axis is None and tensor.rank is not None and None not in tensor.dims[1:]:
        return tensor.shaped(*(size for size in tensor.dims if size not in ONE))
    if isinstance(axis, int) and (size := tensor.size(axis)) not in (None, "batch"):
        return without(tensor, axis) if size in ONE else tensor
    return _loosened(tensor, axis)


@operation("unsqueeze expand_dims")
def _unsqueezed(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    tensor, axis = tensor_of(subject), _axis(call)
    if not isinstance(axis, int):
        return tensor.shaped(...)
    index = axis if axis >= 0 else len(tensor.dims) + 1 + axis
    passed = tensor.dims[:index] if axis >= 0 else tensor.dims[index:]
    if ... in passed or not 0 <= index <= len(tensor.dims):
        return tensor.loosened()
    return tensor.shaped(*tensor.dims[:index], 1, *tensor.dims[index:])


def _sizes(values: Sequence[Value]) -> Dims:
    """The dimensions that some numbers, or one tuple of them, ask for."""
    if len(values) == 1 and isinstance(values[0], Seq):
        return tuple(map(size_of, values[0].parts())) if values[0].items.exact else (...,)
    is_plain = len(values) > 1 or (values and isinstance(values[0], Const | Number))
    return tuple(map(size_of, values)) if is_plain else (...,)


@operation("view reshape")
def _reshaped(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    tensor = tensor_of(subject)
    dims = _sizes(call.args or [call.arg(None, "shape", "newshape") or Data.summary()])
    if not call.complete or ... in dims:
        return tensor.shaped(...)
    if dims and dims[0] in (None, "rows"):
        lead = tensor.size(0)
        is_kept = lead in EXAMPLES or all(size in ONE for size in (*tensor.dims[1:], *dims[1:]))
        dims = (lead if is_kept else dims[0], *dims[1:])
    if len(dims) > 1 and dims[-1] == 1 and tensor.size(-1) == "unit":
        dims = (*dims[:-1], "unit")
    return tensor.shaped(*dims)


@operation("flatten ravel")
def _flattened(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    tensor, start = tensor_of(subject), call.constant(0, "start_dim", default=0)
    if len(call.arguments) > 1 or start not in (0, 1):
        return tensor.shaped(...)
    lead = tensor.size(0)
    if start == 1:
        return flattened(tensor)
    return tensor.shaped(lead if lead in EXAMPLES or all(each in ONE for each in tensor.dims[1:]) else None)


def flattened(tensor: Tensor) -> Tensor:
    """Each example as one vector. Whoever asks for that takes the first axis for the examples."""
    return tensor if tensor.rank == 2 else tensor.shaped(tensor.size(0) or "batch", None)


@operation("transpose permute t view_as reshape_as unflatten")
def _rearranged(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    like = tensor_of(call.arg(0)).dims if call.last_name.endswith("_as") else (...,)
    return tensor_of(subject).shaped(*like)


@operation("max_pool1d max_pool2d avg_pool1d avg_pool2d adaptive_avg_pool2d adaptive_max_pool2d")
def _pooled(walk: Walker, call: Call, subject: Value, result: Value) -> Tensor:
    return Tensor(tensor_of(subject).loosened().dims)


def reduced(tensor: Tensor, call: Call) -> Dims:
    """What a mean, a sum or the like leaves."""
    axis = _axis(call)
    if call.constant(None, "keepdim", "keepdims") or len(call.args) > 1 or axis is ...:
        return (...,)
    return () if axis is None else without(tensor, axis).dims


def picked(tensor: Tensor, keys: Sequence[Value]) -> Tensor:
    """What `array[keys]` gives."""
    rest, kept = list(tensor.dims), list[Size | EllipsisType]()
    for key in keys:
        if key is NONE or (isinstance(key, Ref) and key.name.endswith(".newaxis")):
            kept.append(1)
            continue
        if not rest or rest[0] is ...:
            return tensor.shaped(*kept, ...)
        size = rest.pop(0)
        if isinstance(key, Slice):
            kept.append(size if key.whole or (size in EXAMPLES and not _is_one_wide(key)) else _width(key))
        elif isinstance(key, Data) and key.kind == "index" and key.table.grain == "rows" and not kept:
            kept.append("rows")
        elif not (isinstance(key, Number) or is_number(key)):
            return tensor.shaped(...)
    return tensor.shaped(*kept, *rest)


def _is_one_wide(key: Slice) -> bool:
    start, stop = key.start or Const(0), key.stop
    if isinstance(start, Number) and isinstance(stop, Number):
        return (start.base, start.scale, start.offset + 1) == (stop.base, stop.scale, stop.offset)
    if not isinstance(start, Const) or not is_number(start):
        return False
    return bool(stop.value == start.value + 1 if isinstance(stop, Const) else not stop and start.value == -1)


def _width(key: Slice) -> Size:
    return 1 if _is_one_wide(key) else None


def broadcast(left: Tensor, right: Tensor) -> Dims:
    if left.dims == right.dims or not right.dims:
        return left.dims
    if not left.dims:
        return right.dims
    if left.rank is None or right.rank is None:
        return (...,)
    pairs = zip_longest(reversed(left.dims), reversed(right.dims), fillvalue=1)
    return tuple(theirs if mine in ONE else mine for mine, theirs in pairs)[::-1]


def product(left: Tensor, right: Tensor) -> Dims:
    """Of a matrix with a matrix or a vector."""
    return (left.dims[0], *right.dims[1:]) if left.rank == 2 and right.rank in (1, 2) else (...,)


@after("numpy.loadtxt numpy.genfromtxt")
def _read(walk: Walker, call: Call, result: Value) -> None:
    describe(result, None if "unpack" in call.kwargs else Tensor(("rows", None)), call.time)


@after("torch.randn torch.rand torch.zeros torch.ones numpy.randn numpy.rand numpy.zeros numpy.ones")
def _made(walk: Walker, call: Call, result: Value) -> None:
    sizes = call.args[:1] if call.name in ("numpy.zeros", "numpy.ones") else call.args
    describe(result, Tensor(_sizes(sizes)) if call.complete else None, call.time)


@after("torch.randint numpy.randint numpy.normal numpy.uniform .normal .uniform .integers")
def _drawn(walk: Walker, call: Call, result: Value) -> None:
    size = call.arg(len(call.args) - 1 if call.name == "torch.randint" and call.args else 2, "size")
    describe(result, Tensor(_sizes([size])) if size else None, call.time)


@after("torch.linspace torch.arange numpy.linspace numpy.arange")
def _spaced(walk: Walker, call: Call, result: Value) -> None:
    describe(result, Tensor(("rows",)), call.time)


@after(f"sklearn.{name}" for name in _ONE_LABEL.split())
def _labelled(walk: Walker, call: Call, result: Value) -> None:
    parts = [result.param("data"), result.param("target")] if isinstance(result, Thing) else result.parts()
    labels: Dims = ("rows",) if call.constant(None, "n_targets", default=1) == 1 else (...,)
    for data, dims in zip(parts, (("rows", None), labels), strict=False):
        describe(data or NONE, Tensor(dims), call.time)


@after("sklearn.train_test_split")
def _split(walk: Walker, call: Call, result: Value) -> None:
    for index, side in enumerate(list(result.parts())[: 2 * len(call.args)]):
        tensor = tensor_of(call.args[index // 2])
        describe(side, tensor.item().stacked("rows") if tensor.rank else tensor, call.time)


@after(".transform .fit_transform .inverse_transform")
def _scaled(walk: Walker, call: Call, result: Value) -> None:
    step, given = call.receiver, tensor_of(call.arg(0, "X"))
    if isinstance(step, Estimator) and step.name.startswith("sklearn.") and step.family == "scaler":
        describe(result, Tensor(given.dims if given.rank == 2 else ("rows", None)), call.time)


@after("torch.DataLoader")
def _batched(walk: Walker, call: Call, loader: Value) -> Value | None:
    """Every loader is an object of its own. One that collates in its own way gives unknown shapes."""
    if not isinstance(loader, Bundle):
        return None
    size = call.constant(1, "batch_size", default="batch" if "batch_sampler" in call.kwargs else 1)
    is_plain = size is not None and "collate_fn" not in call.kwargs and call.complete

    def batch(field: Data) -> Data:
        tensor = tensor_of(field).item().stacked(1 if size == 1 else "batch") if is_plain else PLAIN
        return Data(field.table, field.kind, tensor=tensor)

    return replace(loader, fields=tuple(map(batch, loader.fields)))
