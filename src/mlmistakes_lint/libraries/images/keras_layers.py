"""What Keras does to pictures: its preprocessing layers and functions, and networks that scale."""

from dataclasses import dataclass

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.calls import call_value, invoke, new_call
from mlmistakes_lint.interpreter.objects import Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.forward_passes import call_body
from mlmistakes_lint.libraries.deep_learning.modules import body_of
from mlmistakes_lint.libraries.deep_learning.observers import after
from mlmistakes_lint.libraries.deriving import as_data, with_form
from mlmistakes_lint.libraries.estimators.predicting import FEATURE_KEYWORDS
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.images import scale
from mlmistakes_lint.libraries.images.pictures import augmented
from mlmistakes_lint.libraries.tables import images as tables
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Data, Ref, Seq

_PREPARING = [f"keras.{name}" for name in (*tables.STEADY_LAYERS, *tables.RANDOM_LAYERS, "Rescaling")]
_LONGEST = 16


@dataclass(frozen=True)
class _Wire:
    step: Value
    """A layer, or a function that prepares pictures."""
    output: Value


class _Wires(dict[Value, _Wire]):
    """Where each symbolic tensor of the functional API goes first, from an `Input` up to the first layer that
    does more than prepare it."""


def preprocess_input(walk: Walker, call: Call, function: Ref) -> Value:
    """Each module of `keras.applications` has its own."""
    module, given = function.name.split(".")[-2], call.arg(0, "x") or NONE
    if isinstance(given, Seq | Bundle):
        given = as_data(walk, given, call.site)
    table = given.table if isinstance(given, Data) else Data.new(call.site, "made").table
    if module in tables.DIVIDING_MODULES:
        table = scale.divided(walk, table, call.at, "library")
    if module in tables.DIVIDING_MODULES | tables.CENTRING_MODULES:
        table = scale.centred(table, call)
    elif module not in tables.IDLE_MODULES:
        table = with_form(table, None)
    result = Data(table, "array")
    _wire(walk, given, function, result)
    return result


@method("__call__", *_PREPARING)
def _preparing_layer(walk: Walker, call: Call, layer: Thing) -> Value | None:
    made, data = layer.made, call.arg(0, "inputs", "data")
    if made is None or not isinstance(data, Data):
        return None
    if made.last_name == "Rescaling":
        table = scale.rescaled(walk, data.table, made.arg(0, "scale"), walk.at(made.site), "layer")
        result = Data(
            table if made.constant(1, "offset", default=0) == 0 else with_form(table, None), "array"
        )
    elif made.last_name in tables.RANDOM_LAYERS and call.constant(1, "training", default=True) is True:
        result = augmented(walk, data, made, call)
    else:
        result = Data(data.table, "array")
    result.tensor = data.tensor
    return result


@method("__call__", "keras.Lambda")
def _lambda_layer(walk: Walker, call: Call, layer: Thing) -> Value | None:
    """Only one that scales pixels is told from any other layer."""
    action, given = layer.param("function", 0), call.arg(0, "inputs") or NONE
    if not (
        isinstance(action, Function | Ref) and layer.made and (isinstance(given, Data) or _is_input(given))
    ):
        return None
    result = invoke(walk, action, layer.made.site, as_data(walk, given, call.site))
    if not (isinstance(result, Data) and scale.division_of(result.table)):
        return None
    _wire(walk, given, layer, result)
    return result


def _only_prepares(layer: Value) -> bool:
    if isinstance(layer, Estimator) and layer.name == "keras.Sequential":
        inner = [each for each in layer.inner if not _is_input(each)]
        return bool(inner) and all(isinstance(each, Thing) and each.name in _PREPARING for each in inner)
    return isinstance(layer, Thing) and layer.name in _PREPARING


def _is_input(value: Value) -> bool:
    return isinstance(value, Thing) and value.name in ("keras.Input", "keras.InputLayer")


@method("__call__", "keras.Sequential", first=True)
def _preparing_layers(walk: Walker, call: Call, layers: Estimator) -> Value | None:
    """A row of preprocessing layers is no model, and makes no prediction."""
    result = call.arg(0, "inputs")
    if not (isinstance(result, Data) and _only_prepares(layers)):
        return None
    for layer in filter(_only_prepares, layers.inner):
        result = call_value(walk, layer, new_call(walk, call.site, [result, *call.args[1:]], call.kwargs))
    return result


def scales_by_itself(value: Value) -> bool:
    made = value.made if isinstance(value, Thing) and value.name in tables.SCALING_NETWORKS else None
    return made is not None and made.constant(None, "include_preprocessing", default=True) is True


def _wire(walk: Walker, given: Value, step: Value, output: Value) -> None:
    wires = walk.state(_Wires)
    if _is_input(given) or (wires and any(each.output is given for each in wires.values())):
        wires.setdefault(given, _Wire(step, output))


def note_input(walk: Walker, network: Value, symbol: Value) -> None:
    """`network.input`, from which another model may be built."""
    walk.state(_Wires)[symbol] = _Wire(network, NONE)


@after(tables.SCALING_NETWORKS)
def _built_on(walk: Walker, call: Call, network: Value) -> None:
    _wire(walk, call.arg(None, "input_tensor") or NONE, network, NONE)


@after(".__call__")
def _layer_called(walk: Walker, call: Call, result: Value) -> None:
    layer, given = call.receiver or NONE, call.arg(0, "inputs") or NONE
    if isinstance(layer, Thing) and layer.name.startswith("keras."):
        _wire(walk, given, layer, result if _only_prepares(layer) else NONE)
        if isinstance(given, Data) and (layer.name == "keras.Model" or scales_by_itself(layer)):
            _feed(walk, call, layer, given)


@after(".fit .fit_generator .predict .predict_generator .evaluate .evaluate_generator .train_on_batch")
def _fed(walk: Walker, call: Call, result: Value) -> None:
    network, given = call.receiver or NONE, call.arg(0, *FEATURE_KEYWORDS)
    of_keras = (isinstance(network, Thing) and network.name.startswith("keras.")) or body_of(
        network
    ) == "call"
    if of_keras and isinstance(given, Data | Bundle | Seq | Instance):
        _feed(walk, call, network, as_data(walk, given, call.site))


def _feed(walk: Walker, call: Call, network: Value, data: Data) -> None:
    """Send pixels that are already divided through a network's first layers, which may divide them again."""
    if scale.division_of(data.table) is None or not isinstance(network, Thing | Instance):
        return
    if isinstance(network, Thing) and network.made and scales_by_itself(network):
        scale.divided(walk, data.table, walk.at(network.made.site), "library")
    elif isinstance(network, Thing) and network.name == "keras.Model":
        inputs = network.param("inputs", 0) or NONE
        _follow(walk, call, next(iter(inputs.parts()), NONE) if isinstance(inputs, Seq) else inputs, data)
    elif isinstance(network, Estimator | Instance):
        call_body(walk, new_call(walk, call.site, [data]), network, data)


def _follow(walk: Walker, call: Call, symbol: Value, data: Value) -> None:
    for _ in range(_LONGEST):
        wire = walk.state(_Wires).get(symbol)
        if wire is None or not isinstance(data, Data):
            return
        if wire.output is NONE:
            _feed(walk, call, wire.step, data)
            return
        symbol, data = wire.output, invoke(walk, wire.step, call.site, data)


@after("keras.Model")
def _put_together(walk: Walker, call: Call, network: Value) -> None:
    """A model may divide twice whatever it is given."""
    _follow(walk, call, call.arg(0, "inputs") or NONE, Data.new(call.site, "made", "array"))
