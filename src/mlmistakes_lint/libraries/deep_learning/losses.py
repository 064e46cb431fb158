"""The losses of networks, and the gradients that turn a forward pass into training."""

from collections.abc import Sequence

from mlmistakes_lint.analyses.separation import looks_held_out
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Fit, Prediction, Score, Thing
from mlmistakes_lint.events.networks import (
    BackendChosen,
    Backward,
    Compiled,
    Forward,
    LossInput,
    Paired,
    Scale,
)
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.row_selection import all_batches
from mlmistakes_lint.libraries.deep_learning.forward_passes import output_of, tensors
from mlmistakes_lint.libraries.deep_learning.modules import body_of
from mlmistakes_lint.libraries.deep_learning.shapes import tensor_of
from mlmistakes_lint.libraries.estimators.predicting import measured
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.tables.networks import BROADCASTING_LOSSES, KERAS_LOSSES, TORCH_LOSSES
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Data, Ref, Seq, contents, marks_in, text_of
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.paths import Versions
from mlmistakes_lint.values.table import Table, of_type
from mlmistakes_lint.values.tensors import Tensor

_SCALES: dict[tuple[str, ...], Scale] = {
    ("softmax",): "probabilities",
    ("sigmoid",): "probabilities",
    ("log_softmax",): "log-probabilities",
    ("softmax", "log"): "log-probabilities",
    ("log_softmax", "exp"): "probabilities",
}


def _note_input(walk: Walker, at: Event, loss: Call, expected: Scale | None, output: Data) -> None:
    form, tensor = output.table.columns.blended().form or (), output.tensor
    if expected == "log-probabilities" and [each.name for each in form[-2:]] == ["softmax", "log_softmax"]:
        if isinstance(first_half := form[-1].by, Call):  # With the loss, it makes one on logits.
            walk.record(LossInput(at.at, first_half, "logits", "probabilities", form[-2].by, tensor))
        return
    known: tuple[Scale, Event] | None = None
    for size in (1, 2):
        if len(form) >= size and (scale := _SCALES.get(tuple(each.name for each in form[-size:]))):
            known = scale, form[-size].by
    if tensor.layer and tensor.unbounded:
        known = tensor.unbounded, tensor.layer
    if known and (expected, known[0]) == ("logits", "probabilities") and _recovers_logits(walk, loss):
        return
    if expected and known:
        walk.record(LossInput(at.at, loss, expected, *known, tensor))


def _recovers_logits(walk: Walker, loss: Call) -> bool:
    """On TensorFlow, its default backend, Keras takes the logits from behind the activation."""
    chosen = (each.name for each in reversed(walk.flow.events) if isinstance(each, BackendChosen))
    return loss.name.startswith("keras.") and next(chosen, None) not in ("torch", "jax")


def _lower_is_better(loss: Data) -> Data:
    loss.tensor = Tensor(better="lower")
    return loss


def _torch_loss(walk: Walker, call: Call, loss: Call) -> Value | None:
    output, target = call.arg(0, "input"), call.arg(1, "target")
    if isinstance(output, Data):
        _note_input(walk, call, loss, TORCH_LOSSES.get(loss.last_name), output)
    if loss.last_name in BROADCASTING_LOSSES:
        walk.record(Paired(call.at, tensor_of(output), tensor_of(target)))
    given = [output, target] if isinstance(output, Data) and isinstance(target, Data) else tensors(call)
    if len(given) < 2:
        return None
    return _lower_is_better(measured(walk, call, loss.last_name, given[1].table, given[0].table))


def note_difference(walk: Walker, operands: Sequence[Value], site: Site) -> None:
    """A network's output less something that no model gave, or the reverse, is a loss written by hand."""
    data = [each for each in operands if isinstance(each, Data)]
    outputs = [each for each in data if each.table.marks(Prediction)]
    if len(data) == 2 and len(outputs) == 1 and outputs[0].tensor.layer:
        target = data[outputs[0] is data[0]]
        walk.record(Paired(walk.at(site), outputs[0].tensor, tensor_of(target)))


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
        _note_input(walk, call, loss, _keras_scale(loss), output)
    return _lower_is_better(measured(walk, call, loss.last_name, truth.table, output.table))


@function(f"keras.{name}" for name in KERAS_LOSSES if name.islower())
def _keras_function(walk: Walker, call: Call) -> Value | None:
    return _keras_loss(walk, call, call)


@function(f"tensorflow.{kind}_cross_entropy_with_logits" for kind in ("softmax", "sparse_softmax", "sigmoid"))
def _tensorflow_function(walk: Walker, call: Call) -> None:
    if isinstance(output := call.arg(None, "logits"), Data):
        _note_input(walk, call, call, "logits", output)


@method("__call__", Thing)
def _loss_object(walk: Walker, call: Call, loss: Thing) -> Value | None:
    if loss.made and loss.name.startswith("torch.") and loss.name.endswith("Loss"):
        return _torch_loss(walk, call, loss.made)
    if loss.made and loss.name.startswith("keras.") and loss.name.endswith(("Crossentropy", "Error")):
        return _keras_loss(walk, call, loss.made)
    return None


def _keras_name(value: Value | None) -> str:
    """Of a loss or a metric, whether it is given as text, a function or an object."""
    name = value.name if isinstance(value, Ref | Thing) else text_of(value)
    return name.rpartition(".")[2]


def plain_name(name: str) -> str:
    """`MeanSquaredError` and `mean_squared_error` are one."""
    return name.replace("_", "").lower()


@method("compile", "keras.Sequential", "keras.Model", Instance)
def _compile(walk: Walker, call: Call, network: Estimator | Instance) -> None:
    """Nothing is applied yet, so a stand-in for the input shows what the loss will get."""
    output = output_of(walk, call, network) if isinstance(network, Estimator) or body_of(network) else None
    loss = call.arg(1, "loss")
    if isinstance(loss, Seq) and len(loss.items.values) == 1:
        loss = loss.items.values[0]
    if output is None:
        return
    metrics = [plain_name(_keras_name(each)) for each in contents(call.arg(2, "metrics") or NONE, 1)]
    walk.record(Compiled(call.at, plain_name(_keras_name(loss)), metrics, output.tensor))
    if _keras_name(loss) in KERAS_LOSSES:
        made = loss.made if isinstance(loss, Thing) else None
        at = Event(walk.at(call.arg_site(1, "loss") or call.site))
        _note_input(walk, at, made or call, _keras_scale(made) if made else "probabilities", output)


def learn_from(walk: Walker, call: Call, loss: Value) -> None:
    """The passes that led to a loss turn out to have been training, unless they kept no gradients."""
    marks = marks_in(loss)
    passes: dict[Prediction, Table | None] = dict.fromkeys(of_type(marks, Prediction))
    for score in of_type(marks, Score):
        passes.update(dict.fromkeys(score.truth.marks(Prediction) if score.truth else ()))
        judged = filter(score.can_meet, score.predictions)
        passes.update({each: passes.get(each) or score.truth for each in judged})
    if call.at.loops and any(each.time > call.at.loops[-1].born for each in passes):
        # Gradients go through a pass only once, so one from before the loop has only made its inputs.
        passes = {each: truth for each, truth in passes.items() if not _is_earlier(each, call)}
    passes = passes or dict.fromkeys(_recent_passes(walk, call))
    walk.record(Backward(call.at, list(passes)))
    for prediction, labels in passes.items():
        if not prediction.trains and _kept_gradients(walk, prediction):
            prediction.trains = True
            learned = all_batches(walk, prediction.features), labels and all_batches(walk, labels)
            fit = Fit(prediction.at, prediction.model, *learned, prediction.call)
            walk.journal.set(prediction.model, "fits", Versions.of(walk.record(fit)))


def _is_earlier(prediction: Prediction, call: Call) -> bool:
    loop = call.at.loops[-1]
    return loop.symbolic and prediction.time < loop.born and "retain_graph" not in call.kwargs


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
