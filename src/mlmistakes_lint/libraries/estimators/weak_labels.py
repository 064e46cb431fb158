"""Snorkel's labelling functions, the model that combines their votes, and its own networks."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.combining import stacked
from mlmistakes_lint.libraries.dataframes.pointwise import reshaped
from mlmistakes_lint.libraries.dataframes.row_selection import filtered
from mlmistakes_lint.libraries.deriving import as_data
from mlmistakes_lint.libraries.estimators.predicting import Examples, examples, scored
from mlmistakes_lint.libraries.estimators.protocol import apply_model, fit
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import HOLE, NONE, Const, Data, Map, Seq, marks_in, text_of
from mlmistakes_lint.values.marks import Resampled

_MODEL = "snorkel.LabelModel"
_APPLIERS = [f"snorkel.{name}LFApplier" for name in ("", "Pandas", "PandasParallel", "Dask", "Spark")]
_AUGMENTERS = ("snorkel.TFApplier", "snorkel.PandasTFApplier")
_NETWORKS = ("snorkel.MultitaskClassifier", "snorkel.SliceAwareClassifier")
_DATASET, _LOADER, _TRAINER = "snorkel.DictDataset", "snorkel.DictDataLoader", "snorkel.Trainer"

things([*_APPLIERS, *_AUGMENTERS, _DATASET, _TRAINER])


@method("apply", *_APPLIERS)
def _votes(walk: Walker, call: Call, applier: Thing) -> Value:
    """A row of votes for each row."""
    table = reshaped(as_data(walk, call.arg(0, "df", "data_points"), call.site)).table
    votes = Data(table.having(table.columns.some()), "array")
    return pair(votes, Data.new(call.site)) if call.constant(3, "return_meta") is True else votes


@method("apply", *_AUGMENTERS)
def _augmented(walk: Walker, call: Call, applier: Thing) -> Value:
    """Changed copies of each row."""
    data = as_data(walk, call.arg(0, "df", "data_points"), call.site)
    return Data(data.table.knowing(Resampled(call.at, "augmented", data.table.rows)), data.kind)


@function("snorkel.filter_unlabeled_dataframe")
def _with_a_vote(walk: Walker, call: Call) -> Value:
    given = (as_data(walk, call.arg(position, name), call.site) for position, name in enumerate("Xy"))
    return Seq.of(Data(filtered(walk, each.table, call, call.site), each.kind) for each in given)


@method("fit", _MODEL)
def _fit(walk: Walker, call: Call, model: Estimator) -> Value:
    """It learns from the votes alone. `Y_dev` holds the labels of other rows, for the balance of classes."""
    fit(walk, call, model, *examples(walk, call, call.arg(0, "L_train"), None))
    return NONE


@method("predict predict_proba", _MODEL)
def _predict(walk: Walker, call: Call, model: Estimator) -> Value:
    votes, _ = examples(walk, call, call.arg(0, "L"), None)
    predicted = apply_model(walk, call, model, votes, call.last_name)
    has_both = call.constant(1, "return_probs") is True
    return pair(predicted, Data(predicted.table, "array")) if has_both else predicted


@method("score", _MODEL)
def _score(walk: Walker, call: Call, model: Estimator) -> Value:
    votes, labels = examples(walk, call, call.arg(0, "L"), call.arg(1, "Y"))
    return scored(walk, call, apply_model(walk, call, model, votes, "predict").table, labels)


@function("snorkel.from_tensors")
def _of_one_task(walk: Walker, call: Call) -> Value:
    names = {"X_dict": "X_tensor", "Y_dict": "Y_tensor", "split": "split"}
    return Thing(_DATASET, call, {key: call.arg(n, names[key]) or NONE for n, key in enumerate(names)})


@function(_LOADER)
@method("make_slice_dataloader", *_NETWORKS)
def _loader(walk: Walker, call: Call, network: Value = NONE) -> Value:
    return Thing(_LOADER, call, {"dataset": call.arg(0, "dataset") or NONE})


def _served(walk: Walker, call: Call, loaders: Value | None) -> list[tuple[str, Examples]]:
    """What each loader serves, after the split that its dataset says it is. Nothing, unless all are known."""
    found = []
    for loader in loaders.parts() if isinstance(loaders, Seq) else ():
        dataset = loader.param("dataset") if isinstance(loader, Thing) else None
        if not isinstance(dataset, Thing) or HOLE in (split := text_of(dataset.param("split", 1))):
            return []
        features, labels = (_arrays(dataset.param(*place)) for place in (("X_dict", 2), ("Y_dict", 3)))
        found.append((split, examples(walk, call, features, labels)))
    return found


def _arrays(given: Value | None) -> Value | None:
    return Seq.of(given.parts()) if isinstance(given, Map) else given


@method("fit", _TRAINER)
def _train(walk: Walker, call: Call, trainer: Thing) -> Value | None:
    model, name = call.arg(0, "model"), text_of(trainer.param("train_split") or Const("train"))
    sets = [each for split, each in _served(walk, call, call.arg(1, "dataloaders")) if split == name]
    if not (sets and isinstance(model, Estimator)):
        return None
    features, labels = ([table for table in side if table] for side in zip(*sets, strict=True))
    fit(walk, call, model, stacked(call, features), stacked(call, labels) if labels else None)
    return NONE


@method("score score_slices", *_NETWORKS)
def _score_each(walk: Walker, call: Call, model: Estimator) -> Value | None:
    scores = [
        scored(walk, call, apply_model(walk, call, model, features, "predict").table, labels)
        for _, (features, labels) in _served(walk, call, call.arg(0, "dataloaders"))
    ]
    return Data.summary(marks_in(*scores)) if scores else None
