"""Fits, predictions and scores of a single model, whatever its library."""

from collections.abc import Sequence
from typing import Literal

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Choice, Estimator, Fit, Output, Prediction, Score
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.row_selection import all_batches
from mlmistakes_lint.libraries.deep_learning.bundles import as_bundle, one_pass
from mlmistakes_lint.libraries.deriving import as_data, has_rows, side_by_side
from mlmistakes_lint.libraries.estimators.splitting import with_rows
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.project.specs import Metric, Model
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Transform, blend
from mlmistakes_lint.values.kinds import Bundle, Const, Data, Seq
from mlmistakes_lint.values.paths import Guard, Versions
from mlmistakes_lint.values.table import Table

FEATURE_KEYWORDS = tuple("X x data raw_documents texts generator exog inputs series X_train imgs".split())
LABEL_KEYWORDS = ("y", "Y", "label", "labels", "target", "endog", "y_train")
_RAW_OUTPUT_KEYWORDS = frozenset(["output_margin", "raw_score", "prediction_type"])

Examples = tuple[Table, Table | None]
"""Features, and their labels if they are known."""
Stopping = Literal["early stopping", "checkpoint"]


def examples(walk: Walker, call: Call, features: Value | None, labels: Value | None) -> Examples:
    """Features and labels, given apart or in one dataset object."""
    if bundle := as_bundle(walk, features, call.site):
        bundle = one_pass(bundle)
        features, labels = bundle.fields[0], bundle.fields[-1] if len(bundle.fields) > 1 else labels
    elif batch := _yielded(walk, features):
        features, labels = batch[:2]
    features = _several_inputs(features) or features
    known = labels is not None and not isinstance(labels, Const)
    return with_rows(walk, features, call).table, as_data(walk, labels, call.site).table if known else None


def _yielded(walk: Walker, batches: Value | None) -> list[Data]:
    """The features and labels of all the batches that a generator gives as pairs."""
    items = batches.items.values if isinstance(batches, Seq) and not batches.items.exact else ()
    if len(items) != 1 or not isinstance(items[0], Seq) or len(items[0].items.values) not in (2, 3):
        return []
    fields = (_several_inputs(each) or each for each in items[0].items.values[:2])
    arrays = [each for each in fields if isinstance(each, Data) and each.table.grain == "rows"]
    return [Data(all_batches(walk, each.table), each.kind) for each in arrays] if len(arrays) == 2 else []


def _several_inputs(given: Value | None) -> Data | None:
    """The inputs of one network share their rows, though each is another member of what was loaded."""
    items = given.items.values if isinstance(given, Seq) and given.items.exact else ()
    tables = [each.table for each in items if isinstance(each, Data) and each.table.grain == "rows"]
    sides = {
        table.rows.without(cut for cut in table.rows.cuts if cut.split.method == "item") for table in tables
    }
    if len(tables) != len(items) or len(tables) < 2 or len(sides) != 1 or not has_rows(tables[0]):
        return None
    return Data(side_by_side(tables), "array")


def given_examples(walk: Walker, call: Call, first: int = 0) -> Examples:
    return examples(walk, call, call.arg(first, *FEATURE_KEYWORDS), call.arg(first + 1, *LABEL_KEYWORDS))


def validation_sets(walk: Walker, call: Call, given: Value | None) -> list[Examples]:
    """One validation set or a list of them, each a pair, a dataset, or a dataset with a name."""
    if given is None or isinstance(given, Const):
        return []
    items = list(given.parts()) if isinstance(given, Seq) else [given]
    holds_sets = any(isinstance(item, Seq | Bundle) and not _is_inputs(item, items) for item in items)
    if isinstance(given, Seq) and holds_sets:
        return [each for item in items for each in validation_sets(walk, call, item)]
    return [examples(walk, call, items[0], items[1] if len(items) > 1 else None)] if items else []


def _is_inputs(item: Value, items: Sequence[Value]) -> bool:
    """`([left, right], y)`: the several inputs of one network."""
    return isinstance(item, Seq) and item is items[0] and isinstance(items[-1], Data)


def fit_model(walk: Walker, call: Call, model: Estimator, features: Table, labels: Table | None) -> Fit:
    fit = walk.record(Fit(walk.at(call.site), model, features, labels, call))
    walk.journal.set(model, "fits", Versions.of(fit))
    return fit


def watch(walk: Walker, call: Call, fit: Fit, sets: Sequence[Examples], how: Stopping | None) -> None:
    """A fit scores itself on validation sets, and may let the last of them choose its iteration."""
    scores = []
    for features, labels in sets:
        prediction = Prediction(walk.at(call.site), fit.model, fit, features, "unknown", call=call)
        fit.watched.append(walk.record(prediction))
        score = Score(prediction.at, "score", [prediction], labels, None, "training", call)
        scores.append(walk.record(score))
    if fit.model.name.startswith("lightgbm."):  # It stops on any set but the training one.
        deciding = [each for each in scores if each.predictions[0].features.rows != fit.features.rows]
    else:
        deciding = scores[-1:]
    if how:
        for score in deciding:
            walk.record(Choice(walk.at(call.site), how, [score]))


def predict(walk: Walker, call: Call, model: Estimator, features: Table, output: Output) -> Data:
    """A prediction for each fit that may be the model's last. Its values are hard labels, or on the scale of
    the labels that the model learned."""
    if not _RAW_OUTPUT_KEYWORDS.isdisjoint(call.kwargs):
        output = "unknown"
    columns = []
    fits: Sequence[tuple[Guard, Fit | None]] = model.fits.within(walk.when) or [((), None)]
    for guard, fit in fits:
        with walk.supposing(guard):
            prediction = walk.record(Prediction(walk.at(call.site), model, fit, features, output, call=call))
        form = fit.labels.columns.blended().form if fit and fit.labels and output != "probabilities" else None
        if output == "labels":
            form = (Transform("labels", prediction),)
        elif are_labels(form):
            form = None  # It learned from another model's labels.
        columns.append(Column(marks=frozenset([prediction]), form=form))
    column = blend(columns)._replace(form=columns[0].form) if output == "labels" else blend(columns)
    return Data(features.having(Columns.one(column)), "array")


def are_labels(form: Sequence[Transform] | None) -> bool:
    return bool(form and form[-1].name == "labels")


def output_of(model: Estimator, method: str) -> Output:
    if isinstance(model.spec, Model) and method == model.spec.predict_scores:
        return "probabilities"
    if method in ("predict_proba", "predict_log_proba", "decision_function", "score_samples"):
        return "probabilities"
    if method.startswith(("pred_", "predict_")) and not method.endswith(("classes", "generator", "batch")):
        return "unknown"
    if method == "predict_classes" or model.task in ("classifier", "unsupervised"):
        return "labels"
    return "values" if model.task == "regressor" else "unknown"


def scored(
    walk: Walker, call: Call, predicted: Table, truth: Table | None, by: Literal["code", "folds"] = "code"
) -> Data:
    """A model's own score."""
    score = Score(walk.at(call.site), "score", predicted.marks(Prediction), truth, None, by, call)
    return Data.summary(frozenset([walk.record(score)]))


def measured(
    walk: Walker, call: Call, metric: str, truth: Table, predicted: Table, spec: Metric | None = None
) -> Data:
    predictions = predicted.marks(Prediction) or truth.marks(Prediction)
    score = walk.record(
        Score(walk.at(call.site), metric, predictions, truth, predicted, call=call, spec=spec)
    )
    return Data.summary(frozenset([score]))


def _is_symmetric(call: Call, spec: Metric) -> bool:
    """For some metrics that depends on their settings; one that is not known counts for symmetry."""
    name, average = call.last_name, call.constant(None, "average")
    if name in ("f1_score", "jaccard_score") or (
        name == "fbeta_score" and call.constant(None, "beta") in (1, ...)
    ):
        return bool(average != "weighted")
    if name in ("precision_score", "recall_score", "fbeta_score", "precision_recall_fscore_support"):
        return average in ("micro", ...) or (name, average) == ("recall_score", "weighted")
    if name.endswith("percentage_error") and call.name.startswith("sktime."):
        return call.constant(None, "symmetric", default=False) is not False
    if name == "mean_pinball_loss":
        return call.constant(None, "alpha", default=0.5) in (0.5, ...)
    if name == "mean_tweedie_deviance":
        return call.constant(None, "power", default=0) in (0, ...)
    return spec.symmetric


def measure(walk: Walker, call: Call, spec: Metric) -> Value:
    """A call of a metric."""
    spec = spec._replace(symmetric=_is_symmetric(call, spec))
    truth = as_data(walk, call.given(spec.truth), call.site).table
    predicted = as_data(walk, call.given(spec.prediction), call.site).table
    result = measured(walk, call, call.last_name, truth, predicted, spec)
    if call.last_name == "precision_recall_fscore_support":  # The last only counts the labels.
        return Seq.of([*[Data(result.table, "array") for _ in range(3)], Data.summary()])
    return result


@function("sklearn.auc")
def _area(walk: Walker, call: Call) -> Value:
    return as_data(walk, call.arg(0, "x"), call.site)
