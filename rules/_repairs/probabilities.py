"""`auc-on-labels`: pass the probability of the second of two classes."""

from mlmistakes_lint.api import (
    Estimator,
    Fit,
    Fix,
    Flow,
    Prediction,
    Score,
    Site,
    Use,
    Uses,
    uses_of,
)
from mlmistakes_lint.sources.syntax import (
    argument,
    arguments,
    attribute_of,
    callee_name,
    child,
    inwards,
    keys_of,
    kind,
    method_of,
    name_of,
    positional,
    receiver_of,
    root_of,
    target_of,
    tokens,
    variables_in,
)

from .changes.reading import require_intact, strings
from .offering import only, present, repair, require

_OF_SEVERAL_CLASSES = frozenset("multi_class average pos_label labels k".split())
_OF_SEVERAL_COLUMNS = ("roc_auc_score", "average_precision_score", "log_loss", "brier_score_loss")
_KEEPING_THE_SHAPE = frozenset(
    "values loc iloc copy astype map replace apply fillna to_numpy array asarray where ravel".split()
)
_OF_ONE_COLUMN = ("sklearn.LabelEncoder", "sklearn.load_breast_cancer", "sklearn.make_classification")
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
            require(_has_probabilities(prediction.model), _has_one_target(flow, prediction, score))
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


def _has_one_target(flow: Flow, prediction: Prediction, score: Score) -> bool:
    """The model learned one column of labels, and the metric is given those labels as they are."""
    labels, truth = present(present(prediction.fit).labels), present(score.truth)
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
    if score.metric not in _OF_SEVERAL_COLUMNS or any(
        part in prediction.model.label for part in _ONE_COLUMN_ONLY
    ):
        return True
    return _is_one_column(uses_of(flow), Use(present(present(score.call).arg_site(0, "y_true"))))


def _is_one_column(uses: Uses, labels: Use, depth: int = 8) -> bool:
    """Whether the labels plainly go back to a single column of a table."""
    for source in uses.sources(labels):
        site, name = source.site, callee_name(source.site) or attribute_of(source.site)
        earlier = None
        if name in ("train_test_split", "fit_resample", "fit_sample") and source.inside:
            earlier = argument(site, source.inside[0] // 2 if name == "train_test_split" else 1)
        elif name in _KEEPING_THE_SHAPE:
            is_function = name in ("array", "asarray", "where", "ravel") and positional(site)
            earlier = (
                child(site, "value")
                if attribute_of(site)
                else argument(site, 0)
                if is_function
                else receiver_of(site)
            )
        elif kind(site) == "Comparison":
            earlier = child(site, "left")
        elif kind(site) == "Subscript" and not _names_one_column(uses, source):
            earlier = child(site, "value") if len(keys_of(site)) == 1 else None
        elif kind(site) in ("Subscript", "Attribute") or name == "pop" or _gives_one_column(uses, site):
            continue
        if earlier is None or not depth or not _is_one_column(uses, source.at(earlier), depth - 1):
            return False
    return True


def _names_one_column(uses: Uses, selection: Use) -> bool:
    *rows, key = keys_of(selection.site)
    if attribute_of(child(selection.site, "value")) in ("loc", "iloc") and not rows:
        return False
    if rows and tokens(key)[-1].isdigit() and kind(key) in ("Integer", "UnaryOperation"):
        return name_of(root_of(selection.site)) not in ("np", "numpy")
    return len(strings(uses, selection.at(key)) or ()) == 1


def _gives_one_column(uses: Uses, call: Site) -> bool:
    made = [getattr(each.receiver, "name", each.name) for each in uses.calls_at(call)]
    return bool(made) and all(each in _OF_ONE_COLUMN for each in made)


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
