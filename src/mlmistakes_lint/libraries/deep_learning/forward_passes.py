"""Networks that the user's code calls itself: their forward passes and their modes."""

from collections.abc import Iterator

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Prediction, Thing
from mlmistakes_lint.events.networks import Forward
from mlmistakes_lint.interpreter.calls import call_method, invoke, new_call
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning import layers
from mlmistakes_lint.libraries.deriving import main_table, marks_of
from mlmistakes_lint.libraries.estimators.predicting import measured, predict
from mlmistakes_lint.libraries.estimators.protocol import SHADOW, as_estimator
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.tables.networks import TUPLE_LAYERS
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns
from mlmistakes_lint.values.kinds import Const, Data, Either, Map, Ref, Seq, contents
from mlmistakes_lint.values.table import Table

_TRAINING = Const(True)


def body_of(value: Value) -> str | None:
    """The method that holds the forward pass of a user's class, if it is a network."""
    if not isinstance(value, Instance) or not (bases := list(value.cls.foreign_bases())):
        return None
    if value.cls.find("forward"):
        return "forward"
    return "call" if value.cls.find("call") and any("keras" in base.name for base in bases) else None


def _is_network(value: Value) -> bool:
    model = value.members.get(SHADOW) if isinstance(value, Data) else value
    return bool(body_of(value)) or (isinstance(model, Estimator) and "network" in model.traits)


def as_network(value: Value, call: Call) -> Estimator:
    model = as_estimator(value, call)
    of_keras = model.name.startswith("keras.") or body_of(value) == "call"
    model.role = "model"
    model.traits |= layers.NETWORK if of_keras else layers.TORCH_NETWORK
    return model


def tensors(call: Call) -> list[Table]:
    values = [part for arg in call.arguments for part in contents(arg, 1)]
    return [value.table for value in values if isinstance(value, Data)]


@function("torch.Sequential")
def _sequential(walk: Walker, call: Call) -> Value:
    inner = tuple(layers.sequence_of(walk, call))
    return Estimator(call.name, call, role="model", traits=layers.TORCH_NETWORK, inner=inner)


@function("torch.compile torch.script torch.trace")
def _compiled(walk: Walker, call: Call) -> Value | None:
    return call.arg(0, "model")


@function("torch.no_grad torch.inference_mode torch.set_grad_enabled")
def _gradient_mode(walk: Walker, call: Call) -> Value:
    off = call.last_name != "set_grad_enabled" or call.constant(0, "mode") is False
    return Thing("torch.no_grad" if off else "torch.enable_grad", call)


def _has_gradients(call: Call) -> bool:
    names = [each.name for each in call.at.contexts if isinstance(each, Thing | Ref)]
    return not any(name in ("torch.no_grad", "torch.inference_mode") for name in names)


@method("__call__ forward", Instance, Estimator, Data)
def _forward(walk: Walker, call: Call, network: Value) -> Value | None:
    """The outermost call of a network is a prediction; the calls of its layers only pass the data on."""
    inputs = tensors(call)
    if not inputs or not _is_network(network):
        return None
    if len(inputs) > 1 and isinstance(network, Instance) and "loss" in network.cls.name.lower():
        call_body(walk, call, network, inputs[0])
        return measured(walk, call, "loss", inputs[1], inputs[0])
    if layers.NOISY in walk.memory:
        return _run(walk, call, network, inputs[0])
    result, noisy = call_body(walk, call, network, inputs[0])
    features = main_table(inputs)
    model = as_network(network, call)
    training = _trains(network) if "torch" in model.traits else call.constant(1, "training") is True
    predicted = predict(walk, call, model, features, "unknown").table
    earlier = marks_of(features, Prediction)
    for prediction in predicted.marks(Prediction):
        walk.record(Forward(call.at, network, prediction, noisy if training else (), _has_gradients(call)))

    def output(value: Value) -> Value:
        column = predicted.columns.blended().marked(earlier)
        form = value.table.columns.blended().form if isinstance(value, Data) else None
        data = Data(predicted.having(Columns.one(column._replace(form=form or column.form))), "array")
        layer = layers.logits_from(walk, value.table) if isinstance(value, Data) else None
        return layers.as_logits(walk, data, layer) if layer else data

    if isinstance(result, Map) and result.exact and result.entries:
        return Map({name: output(value) for name, value in result.entries.items()})
    if isinstance(result, Seq) and result.items.exact:
        return Seq.of(map(output, result.parts()))
    return output(result)


def called_directly(walk: Walker, network: Instance, call: Call) -> Value | None:
    """`net.forward(x)` is a pass like `net(x)`."""
    outermost = call.name == ".forward" and layers.NOISY not in walk.memory
    return _forward(walk, call, network) if outermost else None


def call_body(walk: Walker, call: Call, network: Value, table: Table) -> tuple[Value, list[Call]]:
    """What a network computes, without making a prediction of it, and the noisy layers that ran."""
    outer = walk.memory.get(layers.NOISY)
    walk.memory[layers.NOISY] = []
    result = _run(walk, call, network, table)
    noisy = walk.memory.pop(layers.NOISY)
    if outer is not None:
        walk.memory[layers.NOISY] = outer
    return result, noisy


def _run(walk: Walker, call: Call, network: Value, table: Table) -> Value:
    if isinstance(network, Instance):
        network.attributes.setdefault("training", _TRAINING)
        passed = new_call(
            walk, call.site, call.args or [Data(table, "array")][: not call.kwargs], call.kwargs
        )
        return call_method(walk, network, body_of(network) or "forward", passed)
    if not isinstance(network, Estimator) or not (made := network.made):
        return layers.mixed(table)
    if layers.is_noisy(made) and _trains(network):
        walk.memory[layers.NOISY].append(made)
    if made.name == "keras.Model":
        return _in_rows_of(walk, table, made.arg(1, "outputs"))
    heads = [network.attributes[name] for name in ("fc", "classifier") if name in network.attributes]
    result: Value = Data(table, "array") if network.inner else layers.through(walk, made, table)
    for layer in (*network.inner, *heads):
        result = invoke(walk, layer, call.site, result)
        if not isinstance(result, Data | Seq) or (isinstance(result, Data) and result.unknown):
            result = layers.mixed(table)
    return pair(result, layers.mixed(table)) if made.last_name in TUPLE_LAYERS else result


def _in_rows_of(walk: Walker, table: Table, outputs: Value | None) -> Data:
    """The output of Keras's functional API, which was computed when the model was put together."""
    only = list(outputs.parts()) if isinstance(outputs, Seq) else [outputs]
    if len(only) != 1 or not isinstance(only[0], Data) or not only[0].table.columns.single:
        return layers.mixed(table)
    return Data(table.having(only[0].table.columns), "array")


@function("torch.dropout torch.dropout1d torch.dropout2d torch.dropout3d")
def _dropout(walk: Walker, call: Call) -> Value | None:
    if (
        layers.NOISY in walk.memory
        and call.constant(1, "p") != 0
        and call.constant(2, "training", default=True) is True
    ):
        walk.memory[layers.NOISY].append(call)
    return call.arg(0, "input")


def _trains(network: Value) -> bool:
    """Whether it is certainly in training mode, as a new module is."""
    attributes = network.attributes if isinstance(network, Thing | Instance) else {}
    mode = attributes.get("training", _TRAINING)
    return isinstance(mode, Const) and mode.value is True


def _modules(network: Value) -> Iterator[Instance | Estimator]:
    found = {network: None}
    waiting = [network]
    for value in waiting:
        if isinstance(value, Instance | Estimator):
            yield value
        for part in (*value.parts(), *(value.attributes.values() if isinstance(value, Estimator) else ())):
            holds_modules = isinstance(part, Estimator | Seq | Map | Either) or (
                isinstance(part, Instance) and any(part.cls.foreign_bases())
            )
            if holds_modules and part not in found:
                found[part] = None
                waiting.append(part)


def set_mode(walk: Walker, network: Value, training: Value) -> None:
    for module in _modules(network):
        walk.journal.write(module, module.attributes, "training", training)


@method("train eval", Instance, Estimator, Data, Seq, Map)
def _mode(walk: Walker, call: Call, network: Value) -> Value | None:
    mode = call.arg(0, "mode")
    is_flag = isinstance(mode, Const) and isinstance(mode.value, bool)
    if (isinstance(network, Data) and network.kind) or (
        (call.args or call.kwargs) and not is_flag and not _is_network(network)
    ):
        return None  # Other things have a `train` or an `eval`, and give it data or text.
    as_network(network, call)
    set_mode(walk, network, mode or Const(call.last_name == "train"))
    return network


@method("parameters state_dict load_state_dict", Instance, Estimator, Data)
def _used_as_network(walk: Walker, call: Call, network: Value) -> Value | None:
    if isinstance(network, Data) and network.kind:
        return None
    as_network(network, call)
    return Thing("torch.weights", call, {"of": network})


@method("to cuda cpu float double half requires_grad_", Instance, Estimator, Thing)
def _moved(walk: Walker, call: Call, network: Value) -> Value:
    return network


@method("apply", Instance, "torch.Sequential")
def _initialised(walk: Walker, call: Call, network: Value) -> Value | None:
    return network if _is_network(network) else None
