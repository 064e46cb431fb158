"""The layers of PyTorch and Keras: how they are put together, and what each does to its input."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import libcst as cst

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Prediction, Thing
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.pointwise import in_form
from mlmistakes_lint.libraries.deep_learning import shapes
from mlmistakes_lint.libraries.deep_learning.axes import softmax
from mlmistakes_lint.libraries.deep_learning.modules import LAYERS, NETWORK, TORCH_NETWORK, extends
from mlmistakes_lint.libraries.deep_learning.observers import after
from mlmistakes_lint.libraries.deep_learning.ready_made import is_ready_made
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.makers import maker
from mlmistakes_lint.libraries.tables import networks as tables
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns, Transform
from mlmistakes_lint.values.kinds import NONE, Const, Data, Either, Items, Map, Ref, Seq, contents, key_of
from mlmistakes_lint.values.moment import Event, tick
from mlmistakes_lint.values.paths import negation
from mlmistakes_lint.values.table import Table
from mlmistakes_lint.values.tensors import Dims, Tensor

_WRAPPERS = ("DataParallel", "DistributedDataParallel")


@dataclass(eq=False, slots=True)
class Switchable(Event):
    """A dropout or a batch norm ran. What a dropout gives carries this mark."""

    made: Call
    active: bool
    """It certainly ran as in training."""
    unswitched: bool = False
    """It would have in any mode."""


@dataclass(eq=False)
class Pass(Value):
    """A forward pass, which stands among the walk's contexts while it runs."""

    ran: list[Switchable] = field(default_factory=list)
    born: int = field(default_factory=tick)


def open_pass(walk: Walker) -> Pass | None:
    return next((each for each in reversed(walk.contexts) if isinstance(each, Pass)), None)


def note_switchable(walk: Walker, made: Call, given: Data, *, active: bool, unswitched: bool = False) -> Data:
    """The input of a dropout or a batch norm, marked by it."""
    if not (running := open_pass(walk)):
        return given
    running.ran.append(Switchable(walk.at(made.site), made, active, unswitched))
    return Data(given.table.marked(frozenset(running.ran[-1:])), given.kind, tensor=given.tensor)


def construct(call: Call, dotted: str) -> Value | None:
    """A class of `torch.nn` is a loss or a network; those of `torch.optim` and Keras are plain things."""
    name = call.last_name
    if is_ready_made(call):
        return Estimator(call.name, call, role="model", traits=TORCH_NETWORK)
    if call.name == "transformers.from_pretrained":
        return _pretrained(call, dotted.split(".")[-2])
    if not name[:1].isupper():
        return None
    if dotted.startswith("torch.nn.") and not name.endswith(("Loss", "Parameter")):
        if name in _WRAPPERS:
            return call.arg(0, "module")
        if name.endswith(("List", "Dict")):
            return _container(call)
        inner = tuple(each for each in call.args if isinstance(each, Estimator))
        return Estimator(call.name, call, role="model", traits=TORCH_NETWORK, inner=inner)
    is_thing = dotted.startswith(("torch.nn.", "torch.optim.")) or call.name.startswith("keras.")
    return Thing(call.name, call) if is_thing else None


@after("torch.load")
def _from_the_hub(walk: Walker, call: Call, loaded: Value) -> Value | None:
    return construct(call, call.name)


@function("einops.rearrange")
def _rearranged(walk: Walker, call: Call) -> Value | None:
    given = call.arg(0, "tensor")
    if not isinstance(given, Data):
        return None
    return Data(given.table, "array", tensor=given.tensor.shaped(...))


def starred(name: str, stars: Sequence[str]) -> Ref | None:
    """A layer's class, out of a module of layers that was imported with `*`."""
    known = {*tables.LINEAR, *tables.ACTIVATIONS, *tables.RESHAPING, *tables.DROPOUTS, "Input", "Activation"}
    module = next((star for star in stars if star.endswith(("keras.layers", "torch.nn"))), None)
    return Ref(f"{module}.{name}") if module and name in known else None


def _pretrained(call: Call, cls: str) -> Value | None:
    """It comes in evaluation mode."""
    if not ("Model" in cls or "For" in cls):
        return None
    package, traits = ("keras", NETWORK) if cls.startswith("TF") else ("transformers", TORCH_NETWORK)
    traits |= {"pretrained"}
    return Estimator(f"{package}.{cls}", call, {"training": Const(False)}, role="model", traits=traits)


def _container(call: Call) -> Value:
    """A `ModuleList` or a `ModuleDict` is not the plain container that it was made from."""
    given = call.arg(0, "modules", "values", "parameters") or NONE
    if isinstance(given, Data | Either):
        return given
    if call.last_name.endswith("List"):
        return Seq(given.items if isinstance(given, Seq) else Items(()), "list", call.site)
    if isinstance(given, Map):
        return Map(dict(given.entries))
    pairs = [list(each.parts()) for each in given.parts()]
    return Map({key_of(each[0]): each[1] for each in pairs if len(each) == 2})


@function("torch.Sequential")
def _sequential(walk: Walker, call: Call) -> Estimator:
    inner = tuple(_layers_given(walk, call))
    return Estimator("torch.Sequential", call, role="model", traits=TORCH_NETWORK, inner=inner)


@method("__init__", Instance, first=True)
def _extended(walk: Walker, call: Call, module: Instance) -> Value | None:
    if not extends(module, "torch.nn.Sequential"):
        return None
    walk.journal.write(module, module.attributes, LAYERS, _sequential(walk, call))
    return NONE


def _layers_given(walk: Walker, call: Call) -> Sequence[Value]:
    first = call.arg(0)
    if isinstance(first, Map):
        made = None if first.exact else maker(walk, first)
        named = made.args[0].parts() if made and made.args else ()
        return [layer for both in named for layer in list(both.parts())[1:]] or list(first.parts())
    if call.complete:
        return call.args
    layers = [*call.args, *_starred(walk, call)]
    made = layers[-1].made if layers and isinstance(layers[-1], Thing) else None
    written = getattr(call.site.node, "args", ())
    ends_so = made and (made.at.loops, made.at.when) == (call.at.loops, call.at.when)
    return layers if ends_so and len(written) == 1 else [*layers, Data.new(call.site)]


def _starred(walk: Walker, call: Call) -> Sequence[Value]:
    """The items of the lists behind `*`, of which the walk knows some or all, but not their number."""
    written = (arg.value for arg in getattr(call.site.node, "args", ()) if arg.star == "*")
    lists = map(walk.evaluate, (each for each in written if not isinstance(each, cst.Call)))
    return [item for each in lists if isinstance(each, Seq) for item in each.parts()]


@method("add_module append add", "torch.Sequential", "keras.Sequential")
def _add_layer(walk: Walker, call: Call, network: Estimator) -> Value:
    """One that only some paths add stands beside a layer that does nothing, for the others."""
    layer = call.args[-1] if call.args else Data.new(call.site)
    assumed = network.made.at.when if network.made else ()
    guard = tuple(each for each in walk.when if each not in assumed)
    if guard and not (isinstance(layer, Estimator) and layer.role == "step"):
        nothing = Call(call.at, "keras.Identity", (), {})
        layer = Either((layer, Thing(nothing.name, nothing)), (guard, (negation(guard),)))
    walk.journal.set(network, "inner", (*network.inner, layer))
    return network


@method("add_module register_module register_parameter append", Instance)
def _register(walk: Walker, call: Call, module: Instance) -> Value | None:
    if not extends(module, "torch.nn.") or not call.args:
        return None
    if isinstance(extended := module.attributes.get(LAYERS), Estimator):
        _add_layer(walk, call, extended)
    if len(call.args) == 2:
        walk.journal.write(module, module.attributes, key_of(call.args[0]), call.args[1])
    return NONE


def is_switchable(made: Call) -> bool:
    """Whether the layer that this call makes works differently in training mode."""
    name = made.last_name
    if name in tables.DROPOUTS:
        return bool(made.constant(0, "p", default=0.5) != 0)
    if name in tables.BATCH_NORMS:
        return made.constant(None, "track_running_stats", default=True) is True
    if name in tables.RECURRENT and made.constant(2, "num_layers", default=1) == 1:
        return False  # Its dropout stands between its layers.
    if name in tables.INNER_DROPOUT:
        position, default = tables.INNER_DROPOUT[name]
        rate = made.constant(position, "dropout", default=default)
        return isinstance(rate, float) and rate > 0
    return is_ready_made(made)


def mixed(table: Table) -> Data:
    return Data(table.having(Columns.one(table.columns.blended().anonymous())), "array")


def through(walk: Walker, made: Call, given: Data, activation: str | None = None) -> Data:
    """What one layer gives. `activation` is empty if it is unknown."""
    name, tensor = made.last_name, shapes.tensor_of(given)
    if name in tables.RESHAPING or name in tables.DROPOUTS:
        kept = tensor if name in ("Identity", "Flatten", *tables.DROPOUTS) else tensor.loosened()
        return Data(given.table, "array", tensor=shapes.flattened(kept) if name == "Flatten" else kept)
    result = mixed(given.table)
    activation = tables.ACTIVATIONS.get(name, name if name in tables.RECTIFIERS else activation)
    if name in tables.LINEAR:
        tensor = Tensor(_widened(made, tensor), Event(walk.at(made.site)), "logits")
    elif name in tables.SAME_SHAPE | tables.BATCH_NORMS:
        tensor = tensor if name == "Activation" else Tensor(tensor.dims, tensor.layer)
    elif name not in tables.ACTIVATIONS and name not in tables.RECTIFIERS:
        tensor = Tensor(_after_other(made, tensor))
    if activation in tables.ACTIVATIONS.values():
        result.table = in_form(result.table, Transform(str(activation), made))
    if activation in ("softmax", "log_softmax"):
        result.tensor = softmax(walk, made.site, tensor, made)
    elif activation in tables.RECTIFIERS:
        result.tensor = shapes.rectified(tensor)
    else:
        result.tensor = tensor if activation is None else tensor._replace(unbounded=None)
    return result


def _widened(made: Call, tensor: Tensor) -> Dims:
    """PyTorch's convolutions put their outputs on the second axis, and all other layers on the last."""
    size = shapes.size_of(made.arg(*tables.LINEAR[made.last_name]))
    width = "unit" if size == 1 else size
    if made.last_name.startswith("Conv"):
        space = (None,) * int(made.last_name[4])
        if made.name.startswith("torch."):
            return (tensor.size(0), width, *space)
        return (...,) if "data_format" in made.kwargs else (tensor.size(0), *space, width)
    return (*tensor.dims, width) if tensor.dims[-1:] == (...,) else (*tensor.dims[:-1], width)


def _after_other(made: Call, tensor: Tensor) -> Dims:
    """Keras's global poolings, and its recurrent layers by default, give one vector for each example."""
    name = made.last_name
    ends_sequence = name.endswith(("LSTM", "GRU", "RNN")) and made.constant(None, "return_sequences") is None
    is_pooled = name.startswith("Global") and "keepdims" not in made.kwargs
    is_vector = made.name.startswith("keras.") and (ends_sequence or is_pooled)
    return ("batch", None) if is_vector else tensor.loosened().dims


def _activation(made: Call) -> str | None:
    position = {"Activation": 0, "Dense": 1}.get(made.last_name)
    given = made.arg(position, "activation") or (NONE if made.complete else None)
    if isinstance(given, Const):
        return None if given.value in (None, "linear") else str(given.value)
    name = given.name.rpartition(".")[2] if isinstance(given, Ref | Thing) else ""
    return tables.ACTIVATIONS.get(name, name)


@after("keras.Dense")
def _made_with_softmax(walk: Walker, call: Call, layer: Value) -> None:
    """Its own activation runs over its own outputs, whatever it is later given."""
    if _activation(call) == "softmax":
        through(walk, call, Data.new(call.site, "made"), "softmax")


def _declared_input(made: Call) -> Tensor | None:
    """The shape that an `Input`, or the first layer of a Keras network, states."""
    shape = made.arg(0 if made.last_name in ("Input", "InputLayer") else None, "shape", "input_shape")
    if isinstance(shape, Seq) and shape.items.exact:
        return Tensor(("batch", *map(shapes.size_of, shape.parts())))
    return Tensor(("batch", None)) if made.last_name == "Dense" and "input_dim" in made.kwargs else None


@method("__call__", Thing, first=True)
def keras_layer(walk: Walker, call: Call, layer: Value) -> Data | None:
    made = layer.made if isinstance(layer, Thing) and layer.name.startswith("keras.") else None
    inputs = call.arg(0, "inputs")
    if made is None or len(call.args) > 1 or not inputs:
        return None
    given = next((each for each in contents(inputs, 1) if isinstance(each, Data)), None)
    given = given or Data.new(call.site, "made")
    stated = _declared_input(inputs.made if isinstance(inputs, Thing) and inputs.made else made)
    given = Data(given.table, "array", tensor=stated) if stated else given
    if made.last_name in ("Input", "InputLayer"):
        return given
    if made.last_name == "TimeDistributed":
        return keras_layer(walk, call, made.arg(0, "layer") or NONE)
    if made.last_name in ("Dropout", "BatchNormalization"):
        given = note_switchable(walk, made, given, active=True)
    return through(walk, made, given, _activation(made))


@method(tables.SAME_TENSOR, Data)
def _same_tensor(walk: Walker, call: Call, tensor: Data) -> Value:
    return Data(tensor.table, tensor.kind)


@method(tables.WITHIN_ROWS, Data, first=True)
def _within_rows(walk: Walker, call: Call, tensor: Data) -> Value | None:
    """Other libraries use these names too, and select rows with `gather`."""
    of_torch = call.name.startswith("torch.") or tensor.table.marks(Prediction)
    return mixed(tensor.table) if of_torch else None
