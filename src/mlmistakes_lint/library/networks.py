"""PyTorch modules and datasets, and the input pipelines of Keras and TensorFlow."""

from mlmistakes_lint.flow.columns import Columns, Transform
from mlmistakes_lint.flow.events import Call, Fit, Prediction, Score, Split
from mlmistakes_lint.flow.table import Table
from mlmistakes_lint.flow.values import NONE, Bundle, Data, Estimator, Seq, Thing, Value, contents
from mlmistakes_lint.library.combining import stacked
from mlmistakes_lint.library.data import as_bundle, as_data, has_rows
from mlmistakes_lint.library.estimators import SHADOW, as_estimator
from mlmistakes_lint.library.pointwise import in_form
from mlmistakes_lint.library.predicting import given_examples, measured, predict
from mlmistakes_lint.library.registry import ANY, function, method
from mlmistakes_lint.library.row_selection import select_rows
from mlmistakes_lint.library.splitting import bundle_side, part, with_rows
from mlmistakes_lint.walk.calls import call_method, invoke, new_call
from mlmistakes_lint.walk.objects import Instance
from mlmistakes_lint.walk.walker import Walker

NETWORK = frozenset(["network", "scale-sensitive", "torch"])
_INSIDE = "inside a network"
_ACTIVATIONS = {"torch.Softmax": "softmax", "torch.LogSoftmax": "log_softmax", "torch.Sigmoid": "sigmoid"}
_LOSS_FUNCTIONS = """cross_entropy nll_loss mse_loss l1_loss smooth_l1_loss binary_cross_entropy
binary_cross_entropy_with_logits"""


def construct(call: Call, dotted: str) -> Value | None:
    """A class of `torch.nn` is a loss or a network; those of `torch.optim` and Keras are plain things."""
    if not call.last_name[:1].isupper():
        return None
    if dotted.startswith("torch.nn.") and not call.last_name.endswith(("Loss", "Parameter")):
        if call.last_name.endswith("Parallel") or call.last_name == "ModuleList":
            return call.arg(0)
        layers = tuple(call.args) if call.last_name == "Sequential" else ()
        return Estimator(call.name, call, role="model", traits=NETWORK, inner=layers)
    return (
        Thing(call.name, call)
        if dotted.startswith(("torch.nn.", "torch.optim.")) or call.name.startswith("keras.")
        else None
    )


def is_module(instance: Instance) -> bool:
    return instance.cls.find("forward") is not None and any(instance.cls.foreign_bases())


def _network(value: Value, call: Call) -> Estimator:
    model = as_estimator(value, call)
    model.role, model.traits = "model", model.traits | NETWORK
    return model


def _inputs(call: Call) -> list[Table]:
    values = [part for arg in (*call.args, *call.kwargs.values()) for part in contents(arg, 1)]
    return [value.table for value in values if isinstance(value, Data)]


@method("__call__ forward", Instance, Estimator, Data)
def _forward(walk: Walker, call: Call, network: Value) -> Value | None:
    """The outermost call of a network is a prediction; the calls of its layers only pass the data on."""
    inputs = _inputs(call)
    if not inputs or not _is_network(network):
        return None
    if (
        len(inputs) > 1
        and inputs[0].marks(Prediction)
        and isinstance(network, Instance)
        and "loss" in network.cls.name.lower()
    ):
        return _loss(walk, call, network)
    outermost = not walk.memory.get(_INSIDE)
    walk.memory[_INSIDE] = True
    result = _layers(walk, call, network, inputs[0])
    if not outermost:
        return result
    walk.memory[_INSIDE] = False
    features = next((table for table in inputs if has_rows(table)), inputs[0])
    predicted = predict(walk, call, _network(network, call), features, "unknown").table
    earlier = frozenset(features.marks(Prediction))

    def output(value: Value) -> Value:
        column = predicted.columns.blended().marked(earlier)
        form = value.table.columns.blended().form if isinstance(value, Data) else None
        return Data(predicted.having(Columns.one(column._replace(form=form or column.form))), "array")

    return (
        Seq.of(map(output, result.parts()))
        if isinstance(result, Seq) and result.items.exact
        else output(result)
    )


def _is_network(value: Value) -> bool:
    if isinstance(value, Instance):
        return is_module(value)
    model = value.members.get(SHADOW) if isinstance(value, Data) else value
    return isinstance(model, Estimator) and "network" in model.traits


def _layers(walk: Walker, call: Call, network: Value, table: Table) -> Value:
    if isinstance(network, Instance):
        return call_method(walk, network, "forward", new_call(walk, call.site, call.args, call.kwargs))
    result: Value = Data(table.having(Columns.one(table.columns.blended().anonymous())), "array")
    if isinstance(network, Estimator) and network.name in _ACTIVATIONS:
        return Data(in_form(table, Transform(_ACTIVATIONS[network.name], network.made or call)), "array")
    for layer in network.inner if isinstance(network, Estimator) and "torch" in network.traits else ():
        result = invoke(walk, layer, call.site, result)
    return result


@method("train eval parameters state_dict load_state_dict", Instance, Estimator, Data)
def _used_as_network(walk: Walker, call: Call, network: Value) -> Value | None:
    if (isinstance(network, Data) and network.kind) or (
        call.last_name in ("train", "eval") and _inputs(call)
    ):
        return None
    _network(network, call)
    return network


@method("to cuda cpu float double half", Instance, Estimator, Thing)
def _moved(walk: Walker, call: Call, network: Value) -> Value:
    return network


@function(f"torch.{name}" for name in _LOSS_FUNCTIONS.split())
def _loss_function(walk: Walker, call: Call) -> Value | None:
    return _loss(walk, call, NONE)


@method("__call__", Thing)
def _loss(walk: Walker, call: Call, criterion: Value) -> Value | None:
    inputs = _inputs(call)
    if len(inputs) < 2 or (isinstance(criterion, Thing) and not criterion.name.endswith("Loss")):
        return None
    name = criterion.name.rpartition(".")[2] if isinstance(criterion, Thing) else call.last_name
    return measured(walk, call, name, inputs[1], inputs[0])


@method("backward", Data)
def _backward(walk: Walker, call: Call, loss: Data) -> Value:
    """The passes that led to a loss turn out to have been training."""
    scores = loss.table.marks(Score)
    passes = [(each, score.truth) for score in scores for each in score.predictions]
    for prediction, labels in passes or [(each, None) for each in loss.table.marks(Prediction)]:
        if not prediction.trains:
            prediction.trains = True
            fit = walk.record(
                Fit(prediction.at, prediction.model, prediction.features, labels, prediction.call)
            )
            walk.journal.set(prediction.model, "fit", fit)
    return NONE


def _bundle(walk: Walker, call: Call, value: Value | None) -> Bundle:
    if bundle := as_bundle(walk, value, call.site):
        return bundle
    if isinstance(value, Seq) and not value.items.exact and isinstance(next(iter(value.parts()), None), Seq):
        fields = [Seq.of([each], exact=False) for each in value.items.values[0].parts()]
        return (
            Bundle(tuple(with_rows(walk, each, call) for each in fields))
            if fields
            else Bundle((Data.new(call.site),))
        )
    return Bundle((with_rows(walk, value, call),))


@function("torch.TensorDataset tensorflow.from_tensor_slices")
def _tensor_dataset(walk: Walker, call: Call) -> Value | None:
    given = call.args[0].parts() if len(call.args) == 1 and isinstance(call.args[0], Seq) else call.args
    fields = tuple(with_rows(walk, each, call) for each in given)
    return Bundle(fields) if fields else None


def _subset(walk: Walker, call: Call, bundle: Bundle, index: Value) -> Bundle:
    return Bundle(
        tuple(Data(select_rows(walk, field.table, index, call.site), "array") for field in bundle.fields)
    )


@function("torch.DataLoader torch.Subset torch_geometric.DataLoader")
def _loader(walk: Walker, call: Call) -> Value:
    bundle = _bundle(walk, call, call.arg(0, "dataset"))
    index = (
        call.arg(1, "indices") if call.last_name == "Subset" else call.arg(None, "sampler", "batch_sampler")
    )
    if isinstance(index, Thing) and index.made:
        index = index.made.arg(0, "indices") if index.name == "torch.SubsetRandomSampler" else None
    return _subset(walk, call, bundle, index) if index and index is not NONE else bundle


@function(
    f"torch.{name}Sampler"
    for name in ("SubsetRandom", "Random", "Sequential", "WeightedRandom", "Distributed")
)
def _sampler(walk: Walker, call: Call) -> Value:
    return Thing(call.name, call)


@function("torch.ConcatDataset")
def _concatenated(walk: Walker, call: Call) -> Value | None:
    bundles = [_bundle(walk, call, each) for each in (call.arg(0, "datasets") or NONE).parts()]
    fields = zip(*[bundle.fields for bundle in bundles], strict=False)
    return (
        Bundle(tuple(Data(stacked(call, [f.table for f in same]), "array") for same in fields))
        if bundles
        else None
    )


@function("torch.random_split")
def _random_split(walk: Walker, call: Call) -> Value:
    bundle, lengths = _bundle(walk, call, call.arg(0, "dataset")), call.arg(1, "lengths")
    sides = len(lengths.items.values) if isinstance(lengths, Seq) and lengths.items.exact else 2
    split = Split(call.at, "holdout", call.last_name, random=True, sides=max(2, sides), call=call)
    key = ("holdout", "seeded" if call.arg(2, "generator") else object())
    part(walk, split, [field.table for field in bundle.fields], key)
    return Seq.of(bundle_side(bundle, key, side, split) for side in range(split.sides))


@method("flow", "keras.ImageDataGenerator")
def _augmented_batches(walk: Walker, call: Call, generator: Thing) -> Value | None:
    if "subset" in call.kwargs:
        return None
    return Bundle(tuple(Data(table, "array") for table in given_examples(walk, call) if table))


@method("fit", "keras.ImageDataGenerator")
def _fit_generator(walk: Walker, call: Call, generator: Thing) -> Value:
    return NONE


@method("take skip", Bundle)
def _some_batches(walk: Walker, call: Call, bundle: Bundle) -> Value | None:
    fields = [
        call_method(walk, field, call.last_name, new_call(walk, call.site, call.args))
        for field in bundle.fields
    ]
    return Bundle(tuple(as_data(walk, field, call.site) for field in fields))


@method(ANY, Bundle)
def _same_batches(walk: Walker, call: Call, bundle: Bundle) -> Value:
    return bundle.fields[-1] if call.last_name == "get_label" else bundle
