"""`auc-on-labels`: pass the probability of the second of two classes."""

from mlmistakes_lint.api import (
    Call,
    Data,
    Estimator,
    Fit,
    Fix,
    Flow,
    Learned,
    Prediction,
    Score,
    Site,
    Table,
    uses_of,
)
from mlmistakes_lint.sources.syntax import (
    arguments,
    inwards,
    kind,
    method_of,
    name_of,
    positional,
    receiver_of,
    target_of,
    variables_in,
)

from .changes.reading import require_intact
from .offering import only, present, repair, require

_OF_SEVERAL_CLASSES = frozenset("multi_class average pos_label labels k".split())
_WIDENING = frozenset(
    """get_dummies to_categorical one_hot label_binarize LabelBinarizer MultiLabelBinarizer OneHotEncoder
    make_multilabel_classification""".split()
)
"""They make a column for each class."""
_ONE_COLUMN_ONLY = ("Logistic", "GradientBoosting", "NB", "SVC", "Discriminant", "AdaBoost", "LGBM")
"""Parts of the names of the classifiers that refuse several columns of labels."""


@repair
def pass_probabilities(flow: Flow, site: Site, given: Site) -> Fix:
    """Without `multi_class`, these metrics take one column of labels only if there are two classes."""
    uses = uses_of(flow)
    passes = [each for each in flow.all(Score) if each.site == site]
    require(len(passes) == len(uses.calls_at(site)))
    for score in passes:
        require(_OF_SEVERAL_CLASSES.isdisjoint(present(score.call).kwargs), present(score.call).complete)
        for prediction in score.predictions:
            require(
                _has_probabilities(prediction.model), _has_one_target(flow, prediction, present(score.truth))
            )
            refits = (each for each in flow.all(Fit) if prediction.time < each.time < score.time)
            require(all(each.model is not prediction.model for each in refits))
    made = only(each.site for score in passes for each in score.predictions)
    for score in passes:
        built = present(next(iter(score.predictions), None)).model.made
        require(uses.every_call_is_seen(passes, since=built))
    require(method_of(made) == "predict", len(arguments(made)) == len(positional(made)) == 1)
    model, features = receiver_of(made), positional(made)[0]
    if given != made:
        _require_same_inputs(flow, given, made, [model, features])
    return Fix("Pass probabilities", (given.replace(f"{model.text}.predict_proba({features.text})[:, 1]"),))


def _has_probabilities(model: Estimator) -> bool:
    last = model.inner[-1] if model.role in ("pipeline", "search") and model.inner else None
    if isinstance(last, Estimator):
        # A search may put another step, or other settings, in the place of those that it is given.
        return _has_probabilities(last) if model.role == "pipeline" else "probabilities" in last.traits
    return "probabilities" in model.traits or getattr(model.param("probability"), "value", 0) is True


def _has_one_target(flow: Flow, prediction: Prediction, truth: Table) -> bool:
    """The model learned one column of labels, and the metric is given those labels as they are."""
    labels = present(present(prediction.fit).labels)
    learned, given = labels.columns.blended(), truth.columns.blended()
    names = [[name for name in each.columns.named if isinstance(name, str)] for each in (labels, truth)]
    if (
        len(labels.columns.named) > 1
        or names[0] != names[1]
        or (learned.form is None) != (given.form is None)
    ):
        return False
    if learned.form is None and learned.origin != given.origin:
        return False
    if any(part in prediction.model.label for part in _ONE_COLUMN_ONLY):
        return True
    widened = (each for each in flow.all(Call) if each.last_name in _WIDENING and each.time < prediction.time)
    return labels.columns.single is not None and not any(_may_widen(each, labels) for each in widened)


def _may_widen(call: Call, labels: Table) -> bool:
    given = call.arg(0)
    if not isinstance(given, Data):
        return call.last_name != "OneHotEncoder" or bool(labels.marks(Learned))
    single = given.table.columns.single
    return single is not None and single.origin == labels.columns.blended().origin


def _require_same_inputs(flow: Flow, given: Site, made: Site, inputs: list[Site]) -> None:
    """The variable holds that call's result as it was, and nothing has touched the model or the features."""
    uses, target = uses_of(flow), present(target_of(made))
    require(
        name_of(given), uses.variable(given).bindings_seen_by(given) == [target], uses.precedes(made, given)
    )
    require_intact(uses, given, made, given)
    for each in inputs:
        require(all(kind(part) != "Call" for part in inwards(each)), "\n" not in each.text)
        for name in variables_in(each):
            require(name.text != target.text, uses.variable(given, name.text) is uses.variable(name))
            require_intact(uses, name, made, given)
