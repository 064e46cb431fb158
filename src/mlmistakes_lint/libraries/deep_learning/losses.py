"""The losses of networks, and the gradients that turn a forward pass into training."""

from mlmistakes_lint.analyses.separation import looks_held_out
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Fit, Prediction, Score, Thing
from mlmistakes_lint.events.networks import Backward, Forward, LossInput, Scale
from mlmistakes_lint.interpreter.calls import new_call
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.forward_passes import body_of, call_body, tensors
from mlmistakes_lint.libraries.deep_learning.layers import logits_from
from mlmistakes_lint.libraries.estimators.predicting import measured
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.tables.networks import KERAS_LOSSES, TORCH_LOSSES
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Ref, Seq, marks_in
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.paths import Versions
from mlmistakes_lint.values.table import Table, of_type

_SCALES: dict[tuple[str, ...], Scale] = {
    ("softmax",): "probabilities",
    ("sigmoid",): "probabilities",
    ("log_softmax",): "log-probabilities",
    ("softmax", "log"): "log-probabilities",
    ("log_softmax", "exp"): "probabilities",
}


def _note_input(walk: Walker, at: Event, loss: Call, expected: Scale | None, output: Table) -> None:
    form = output.columns.blended().form or ()
    known: tuple[Scale, Event] | None = None
    for size in (1, 2):
        if len(form) >= size and (scale := _SCALES.get(tuple(each.name for each in form[-size:]))):
            known = scale, form[-size].by
    if layer := logits_from(walk, output):
        known = "logits", layer
    if expected and known:
        walk.record(LossInput(at.at, loss, expected, *known))


def _torch_loss(walk: Walker, call: Call, loss: Call) -> Value | None:
    given = [call.arg(0, "input"), call.arg(1, "target")]
    tables = [each.table for each in given if isinstance(each, Data)]
    if isinstance(given[0], Data):
        _note_input(walk, call, loss, TORCH_LOSSES.get(loss.last_name), tables[0])
    tables = tables if len(tables) == 2 else tensors(call)
    return measured(walk, call, loss.last_name, tables[1], tables[0]) if len(tables) > 1 else None


@function(f"torch.{name}" for name in TORCH_LOSSES if name.islower())
def _torch_function(walk: Walker, call: Call) -> Value | None:
    return _torch_loss(walk, call, call)


def _keras_scale(loss: Call) -> Scale | None:
    told = loss.constant(2 if loss.last_name.islower() else 0, "from_logits", default=False)
    return None if not isinstance(told, bool) else "logits" if told else "probabilities"


def _keras_loss(walk: Walker, call: Call, loss: Call) -> Value | None:
    truth, output = call.arg(0, "y_true"), call.arg(1, "y_pred")
    if not (isinstance(truth, Data) and isinstance(output, Data)):
        return None
    if loss.last_name in KERAS_LOSSES:
        _note_input(walk, call, loss, _keras_scale(loss), output.table)
    return measured(walk, call, loss.last_name, truth.table, output.table)


@function(f"keras.{name}" for name in KERAS_LOSSES if name.islower())
def _keras_function(walk: Walker, call: Call) -> Value | None:
    return _keras_loss(walk, call, call)


@function(f"tensorflow.{kind}_cross_entropy_with_logits" for kind in ("softmax", "sparse_softmax", "sigmoid"))
def _tensorflow_function(walk: Walker, call: Call) -> None:
    if isinstance(output := call.arg(None, "logits"), Data):
        _note_input(walk, call, call, "logits", output.table)


@method("__call__", Thing)
def _loss_object(walk: Walker, call: Call, loss: Thing) -> Value | None:
    if loss.made and loss.name.startswith("torch.") and loss.name.endswith("Loss"):
        return _torch_loss(walk, call, loss.made)
    if loss.made and loss.name.startswith("keras.") and loss.name.endswith(("Crossentropy", "Error")):
        return _keras_loss(walk, call, loss.made)
    return None


@method("compile", "keras.Sequential", "keras.Model", Instance)
def _compile(walk: Walker, call: Call, network: Estimator | Instance) -> None:
    """Nothing is applied yet, so a stand-in for the input shows what the loss will get."""
    loss = call.arg(1, "loss")
    if isinstance(loss, Seq) and len(loss.items.values) == 1:
        loss = loss.items.values[0]
    expected: Scale | None = None
    if isinstance(loss, Const | Ref):
        name = str(loss.value if isinstance(loss, Const) else loss.name).rpartition(".")[2]
        expected = "probabilities" if name in KERAS_LOSSES else None
    elif isinstance(loss, Thing) and loss.made and loss.made.last_name in KERAS_LOSSES:
        expected = _keras_scale(loss.made)
    if expected and (isinstance(network, Estimator) or body_of(network)):
        stand_in = Data.new(call.site, "made", "array")
        output, _ = call_body(walk, new_call(walk, call.site, [stand_in]), network, stand_in.table)
        if isinstance(output, Data):
            at = Event(walk.at(call.arg_site(1, "loss") or call.site))
            _note_input(walk, at, (isinstance(loss, Thing) and loss.made) or call, expected, output.table)


def learn_from(walk: Walker, call: Call, loss: Value) -> None:
    """The passes that led to a loss turn out to have been training, unless they kept no gradients."""
    marks = marks_in(loss)
    passes: dict[Prediction, Table | None] = dict.fromkeys(of_type(marks, Prediction))
    for score in of_type(marks, Score):
        passes.update(dict.fromkeys(score.truth.marks(Prediction) if score.truth else ()))
        passes.update({each: passes.get(each) or score.truth for each in score.predictions})
    passes = passes or dict.fromkeys(_recent_passes(walk, call))
    walk.record(Backward(call.at, list(passes)))
    for prediction, labels in passes.items():
        if not prediction.trains and _kept_gradients(walk, prediction):
            prediction.trains = True
            fit = Fit(prediction.at, prediction.model, prediction.features, labels, prediction.call)
            walk.journal.set(prediction.model, "fits", Versions.of(walk.record(fit)))


def _recent_passes(walk: Walker, call: Call) -> list[Prediction]:
    """A loss that the walk could not read comes from the passes just before it."""
    found = []
    for event in reversed(walk.flow.events):
        if isinstance(event, Backward) or (call.at.loops and event.time < call.at.loops[-1].born):
            break
        if isinstance(event, Forward) and event.gradients and event.can_meet(call):
            found.append(event.prediction)
    unseen = [each for each in found if not looks_held_out(each.features.rows)]
    return unseen[::-1] if call.at.loops else unseen[:1]


def _kept_gradients(walk: Walker, prediction: Prediction) -> bool:
    passes = (event for event in reversed(walk.flow.events) if isinstance(event, Forward))
    return next((each.gradients for each in passes if each.prediction is prediction), False)


@method("backward manual_backward", Data, Instance)
def _backward(walk: Walker, call: Call, receiver: Value) -> Value:
    """The loss is the receiver or, for an accelerator, the argument."""
    learn_from(walk, call, Seq.of([*call.args[:1], *([receiver] if isinstance(receiver, Data) else [])]))
    return NONE


things("tensorflow.GradientTape torch.GradScaler")


@method("gradient", "tensorflow.GradientTape")
def _tape_gradient(walk: Walker, call: Call, tape: Thing) -> Value:
    wanted = call.arg(1, "sources")
    if not (isinstance(wanted, Data) and wanted.kind):  # The gradient of an input trains nothing.
        learn_from(walk, call, call.arg(0, "target") or NONE)
    return Data.new(call.site)


@method("scale", "torch.GradScaler")
def _scaled_loss(walk: Walker, call: Call, scaler: Thing) -> Value | None:
    return call.arg(0, "outputs")
