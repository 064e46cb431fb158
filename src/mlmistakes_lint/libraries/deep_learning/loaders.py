"""The datasets and loaders of PyTorch, and the input pipelines of Keras and TensorFlow."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.calls import call_method, new_call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.combining import stacked
from mlmistakes_lint.libraries.dataframes.pointwise import reshaped
from mlmistakes_lint.libraries.dataframes.row_selection import subset
from mlmistakes_lint.libraries.deriving import as_bundle, as_data
from mlmistakes_lint.libraries.estimators.predicting import given_examples
from mlmistakes_lint.libraries.estimators.splitting import bundle_side, part, with_rows
from mlmistakes_lint.libraries.handlers import ANY, function, method, things
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Data, Seq


def _bundle(walk: Walker, call: Call, value: Value | None) -> Bundle:
    if bundle := as_bundle(walk, value, call.site):
        return bundle
    if isinstance(value, Seq) and not value.items.exact and isinstance(next(iter(value.parts()), None), Seq):
        fields = [Seq.of([each], exact=False) for each in value.items.values[0].parts()]
        return Bundle(tuple(with_rows(walk, each, call) for each in fields) or (Data.new(call.site),))
    return Bundle((with_rows(walk, value, call),))


@function("torch.TensorDataset tensorflow.from_tensor_slices")
def _tensor_dataset(walk: Walker, call: Call) -> Value | None:
    given = call.args[0].parts() if len(call.args) == 1 and isinstance(call.args[0], Seq) else call.args
    fields = tuple(with_rows(walk, each, call) for each in given)
    return Bundle(fields) if fields else None


@function("torch.DataLoader torch.Subset torch_geometric.DataLoader")
def _loader(walk: Walker, call: Call) -> Value:
    bundle = _bundle(walk, call, call.arg(0, "dataset"))
    is_subset = call.last_name == "Subset"
    index = call.arg(1, "indices") if is_subset else call.arg(None, "sampler", "batch_sampler")
    if isinstance(index, Thing) and index.made:
        index = index.made.arg(0, "indices") if index.name == "torch.SubsetRandomSampler" else None
    return subset(walk, bundle, index, call.site) if index and index is not NONE else bundle


things(
    f"torch.{name}Sampler"
    for name in ("SubsetRandom", "Random", "Sequential", "WeightedRandom", "Distributed")
)


@function("torch.ConcatDataset")
def _concatenated(walk: Walker, call: Call) -> Value | None:
    bundles = [_bundle(walk, call, each) for each in (call.arg(0, "datasets") or NONE).parts()]
    if not bundles:
        return None
    fields = zip(*[bundle.fields for bundle in bundles], strict=False)
    return Bundle(tuple(Data(stacked(call, [each.table for each in same]), "array") for same in fields))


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
    images, labels = given_examples(walk, call)
    return Bundle((reshaped(Data(images, "array")), *([Data(labels, "array")] if labels else [])))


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
