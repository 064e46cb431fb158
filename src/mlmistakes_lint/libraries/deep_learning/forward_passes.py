"""Networks that the user's code calls itself: their forward passes."""

from collections.abc import Sequence
from dataclasses import replace

import libcst as cst

from mlmistakes_lint.analyses.epochs import counts
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.inputs import Served
from mlmistakes_lint.events.models import Estimator, Prediction, Thing
from mlmistakes_lint.events.networks import Forward
from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.calls import call_method, invoke, new_call
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning import layers, modules
from mlmistakes_lint.libraries.deep_learning.layers import Pass, Switchable, open_pass
from mlmistakes_lint.libraries.deep_learning.observers import after, describe
from mlmistakes_lint.libraries.deep_learning.shapes import tensor_of
from mlmistakes_lint.libraries.deriving import as_data, main_table, marks_of
from mlmistakes_lint.libraries.estimators.predicting import measured, predict
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.tables.networks import DROPOUTS, TUPLE_LAYERS
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import NONE, Data, Either, Map, Ref, Seq, contents, marks_in
from mlmistakes_lint.values.moment import Loop
from mlmistakes_lint.values.table import Table
from mlmistakes_lint.values.tensors import PLAIN, Tensor


class Passes(list[Forward]):
    """Those of the walk so far."""


def tensors(call: Call) -> list[Data]:
    """Those among the arguments or directly in them; failing that, those further in."""
    found = (
        [part for arg in call.arguments for part in contents(arg, depth) if isinstance(part, Data)]
        for depth in (1, 2)
    )
    return next(filter(None, found), [])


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
    inputs = tensors(call) or ([] if call.complete else [_batch_passed(walk, call)])
    if not inputs or not modules.is_network(network):
        return None
    if len(inputs) > 1 and isinstance(network, Instance) and "loss" in network.cls.name.lower():
        call_body(walk, call, network, inputs[0])
        return measured(walk, call, "loss", inputs[1].table, inputs[0].table)
    if open_pass(walk):
        return _run(walk, call, network, inputs[0])
    result, ran = _within_budget(walk, call, network, inputs[0])
    features = main_table([each.table for each in inputs])
    model = modules.as_network(network, call)
    predicted = predict(walk, call, model, features, "unknown").table
    in_torch = "torch" in model.traits
    training = modules.mode_of(walk, network) if in_torch else call.constant(1, "training") is True
    ran = _shaping(ran, result, inputs[0].table)
    for prediction in predicted.marks(Prediction):
        forward = Forward(call.at, network, prediction, (), _has_gradients(call), training)
        forward.noisy = [each.made for each in ran if each.active and training]
        forward.switchable = [each.made for each in ran if not each.unswitched]
        forward.unswitched = [each.made for each in ran if each.unswitched]
        forward.repeated = bool(walk.loops) and _is_same_on_each_pass(inputs[0], walk.loops[-1])
        walk.state(Passes).append(walk.record(forward))
    return _as_predicted(result, predicted.marked(marks_of(features, Prediction)))


def _batch_passed(walk: Walker, call: Call) -> Data:
    """What `network(**batch)` is given, where the names of the batch's arrays are not known."""
    written = (arg.value for arg in getattr(call.site.node, "args", ()) if arg.star == "**")
    batches = (walk.evaluate(each) for each in written if isinstance(each, cst.Name))
    arrays = (part for batch in batches for part in contents(batch, 1) if isinstance(part, Data))
    return next((each for each in arrays if each.table.marks(Served)), None) or Data.new(call.site)


def _within_budget(walk: Walker, call: Call, network: Value, given: Data) -> tuple[Value, list[Switchable]]:
    """Once the walk is short of statements, it spends none on a network that it has been through."""
    if walk.budget < bounds.RESERVE and any(each.network is network for each in walk.state(Passes)):
        walk.flow.reached("statements for the insides of networks")
        return layers.mixed(given.table), []
    return call_body(walk, call, network, given)


def _is_same_on_each_pass(given: Data, loop: Loop) -> bool:
    """The loop only counts, and picks none of these rows."""
    picked = given.table.grain == "row" or any(cut.split.time > loop.born for cut in given.table.rows.cuts)
    return counts(loop) and (given.born < loop.born or not picked)


def _as_predicted(result: Value, predicted: Table) -> Value:
    """A network's outputs, each with the rows and the marks of its prediction."""

    def output(value: Value) -> Value:
        column = predicted.columns.blended()
        form = value.table.columns.blended().form if isinstance(value, Data) else None
        table = predicted.having(Columns.one(column._replace(form=form or column.form)))
        return Data(table, "array", tensor=value.tensor if isinstance(value, Data) else PLAIN)

    if isinstance(result, Map) and result.exact and result.entries:
        return Map({name: output(value) for name, value in result.entries.items()})
    if isinstance(result, Seq) and result.items.exact:
        return Seq.of(map(output, result.parts()))
    return output(result)


def _shaping(ran: Sequence[Switchable], result: Value, given: Table) -> list[Switchable]:
    """Without the dropouts whose result is known to be unused. A batch norm keeps statistics in any case."""
    outputs = [each for each in contents(result) if isinstance(each, Data)]
    followed = outputs and all(each.table.rows == given.rows for each in outputs)
    marks = marks_in(result)
    return [each for each in ran if not followed or each in marks or "Norm" in each.made.name]


def called_directly(walk: Walker, network: Instance, call: Call) -> Value | None:
    """`net.forward(x)` is a pass like `net(x)`."""
    outermost = call.name == ".forward" and not open_pass(walk)
    return _forward(walk, call, network) if outermost else None


def call_body(walk: Walker, call: Call, network: Value, given: Data) -> tuple[Value, list[Switchable]]:
    """What a network computes, without making a prediction of it, and the switchable layers that ran."""
    contexts, running = walk.contexts, Pass()
    walk.contexts += (running,)
    result = _run(walk, call, network, given)
    walk.contexts = contexts
    return result, running.ran


def output_of(walk: Walker, call: Call, network: Value, given: Value | None = None) -> Data | None:
    """What a Keras network gives for a stand-in, which shows its last activation and its shape."""
    stand_in = Data.new(call.site, "made", "array")
    stand_in.tensor = Tensor(tensor_of(given).item().stacked("batch").dims)
    output, _ = call_body(walk, new_call(walk, call.site, [stand_in]), network, stand_in)
    return output if isinstance(output, Data) else None


@after(".predict .predict_on_batch")
def _predicted(walk: Walker, call: Call, result: Value) -> None:
    network = call.receiver or NONE
    of_keras = isinstance(network, Estimator) and network.name in ("keras.Sequential", "keras.Model")
    if of_keras or modules.body_of(network) == "call":
        output = output_of(walk, call, network, call.arg(0, "x"))
        describe(result, output.tensor if output else None, call.time)


def _run(walk: Walker, call: Call, network: Value, given: Data) -> Value:
    if isinstance(network, Instance) and (body := modules.body_of(network)):
        extended = network.attributes.get(modules.LAYERS)
        if extended and ((call.name == ".forward" and call.receiver) or not network.cls.find("forward")):
            return _run(walk, call, extended, given)
        body = modules.body_of(network) or "forward"
        if not (network.cls.find(body) or body in network.attributes):
            return layers.mixed(given.table)
        network.attributes.setdefault("training", modules.TRAINING)
        passed = new_call(walk, call.site, call.args or [given][: not call.kwargs], call.kwargs)
        passed.complete = call.complete
        return call_method(walk, network, body, passed)
    if not isinstance(network, Estimator) or not (made := network.made):
        return layers.mixed(given.table)
    if "torch" in network.traits and "pretrained" in network.traits and "Causal" not in network.label:
        guess = Guess(made.site, "this transformer has dropout, as most encoders do")
        guessed = replace(made, at=made.at._replace(basis=(*made.at.basis, guess)))
        given = layers.note_switchable(walk, guessed, given, active=modules.mode_of(walk, network) is True)
    elif layers.is_switchable(made):
        running, active = open_pass(walk), modules.mode_of(walk, network) is True
        is_new = running is not None and network.born > running.born and made.last_name in DROPOUTS
        given = layers.note_switchable(walk, made, given, active=active, unswitched=active and is_new)
    if made.name == "keras.Model":
        return _in_rows_of(given.table, made.arg(1, "outputs"))
    heads = [network.attributes[name] for name in ("fc", "classifier") if name in network.attributes]
    if network.label == "Sequential":
        last = Data(given.table, "array", tensor=tensor_of(given))
    else:
        last = layers.through(walk, made, given)
    result: Value = last
    for layer in (*network.inner, *heads):
        result = invoke(walk, layer, call.site, result)
        result = as_data(walk, result, call.site) if isinstance(result, Either) else result
        if not isinstance(result, Data | Seq) or (isinstance(result, Data) and result.unknown):
            result = layers.mixed(last.table)
        last = result if isinstance(result, Data) else last
    return pair(result, layers.mixed(last.table)) if made.last_name in TUPLE_LAYERS else result


def _in_rows_of(table: Table, outputs: Value | None) -> Data:
    """The output of Keras's functional API, which was computed when the model was put together."""
    only = list(outputs.parts()) if isinstance(outputs, Seq) else [outputs]
    if len(only) != 1 or not isinstance(only[0], Data) or not only[0].table.columns.single:
        return layers.mixed(table)
    return Data(table.having(only[0].table.columns), "array", tensor=only[0].tensor)


@function("torch.dropout torch.dropout1d torch.dropout2d torch.dropout3d")
def _dropout(walk: Walker, call: Call) -> Value | None:
    """It is on unless told otherwise, whatever the mode of the module that calls it."""
    given, told = call.arg(0, "input"), call.constant(2, "training", "train")
    if not isinstance(given, Data) or call.constant(1, "p") == 0:
        return given
    output = layers.note_switchable(walk, call, given, active=told in (None, True), unswitched=told is None)
    if call.constant(3, "inplace") is True:
        walk.journal.set(given, "table", output.table)
    return output
