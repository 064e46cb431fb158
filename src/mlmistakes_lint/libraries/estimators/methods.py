"""The calls that users make on estimators, and on whatever they use as one."""

from typing import Literal

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Estimator, Fit, Thing
from mlmistakes_lint.heuristics.signatures import predicts
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.summaries import DistinctValues
from mlmistakes_lint.libraries.deriving import as_data, change
from mlmistakes_lint.libraries.estimators.predicting import (
    FEATURE_KEYWORDS,
    Examples,
    examples,
    given_examples,
    scored,
    watch,
)
from mlmistakes_lint.libraries.estimators.protocol import (
    apply_model,
    as_estimator,
    chosen_by,
    clone,
    cross_validate,
    deep_copy,
    final_model,
    fit,
    fit_transform,
    named_steps,
    part_examples,
    transform,
)
from mlmistakes_lint.libraries.estimators.steps import steps_of
from mlmistakes_lint.libraries.estimators.stopping import stopping, watched_sets
from mlmistakes_lint.libraries.estimators.transforming import inverted, with_own_labels
from mlmistakes_lint.libraries.handlers import ANY, function, method
from mlmistakes_lint.libraries.specs import built_in
from mlmistakes_lint.libraries.tables.estimators import FITTED_ATTRIBUTES, FOLD_SCORES, SELECTING_ATTRIBUTES
from mlmistakes_lint.project.specs import Metric
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Const, Data, Ref, Seq, Text
from mlmistakes_lint.values.table import Table

USED_AS_ESTIMATORS = (Estimator, Data, Instance)
_SCORERS = ("sklearn.get_scorer", "sklearn.check_scoring", "sklearn.make_scorer")


def _takes(call: Call, receiver: Value) -> bool:
    """Whether the call hands data to something that may be an estimator."""
    if isinstance(receiver, Data) and receiver.kind is not None:
        return False
    return not isinstance(call.arg(0, *FEATURE_KEYWORDS) or NONE, Const | Text)


def _hold_back(walk: Walker, call: Call, features: Table, labels: Table | None) -> tuple[Examples, Examples]:
    """`validation_split` takes the last rows, before any shuffling."""
    random = bool(features.order and features.order.random)
    split = Split(walk.at(call.site), "holdout", "validation_split", random, call=call)
    key = ("validation_split", call.constant(None, "validation_split"))
    return part_examples(walk, split, features, labels, key)


def _four_tables(walk: Walker, call: Call) -> tuple[Examples, list[Examples]] | None:
    """Some libraries take both sides at once: `fit(X, X_test, y, y_test)` or `fit(X, y, X_test, y_test)`."""
    rows = [arg.table.rows for arg in call.args if isinstance(arg, Data)]
    if len(rows) != 4 or len(call.args) != 4:
        return None
    first, second, third, fourth = call.args
    if rows[0].cuts == rows[1].cuts != rows[2].cuts or rows[0] == rows[1]:
        return examples(walk, call, first, second), [examples(walk, call, third, fourth)]
    return examples(walk, call, first, third), []


@method("fit partial_fit fit_generator train_on_batch fit_on_texts adapt", *USED_AS_ESTIMATORS)
def _fit(walk: Walker, call: Call, receiver: Value) -> Value | None:
    if not _takes(call, receiver):
        return receiver if isinstance(receiver, Estimator) and receiver.family == "stateless" else None
    training, watched = _four_tables(walk, call) or (given_examples(walk, call), watched_sets(walk, call))
    if not watched and call.constant(None, "validation_split") and "validation_split" in call.kwargs:
        training, held = _hold_back(walk, call, *training)
        watched = [held]
    estimator = as_estimator(receiver, call)
    if estimator.family == "encoder" and (whole := walk.state(DistinctValues).get(call.arg(0))):
        training = whole, None  # It learns from a column's distinct values what it would from the column.
    if "epochs" in call.kwargs and estimator.made is None:
        estimator.traits |= {"network"}
    fitted = fit(walk, call, estimator, *training)
    if isinstance(fitted, Fit) and watched:
        watch(walk, call, fitted, watched, stopping(call, fitted.model))
    return Data.summary() if call.last_name == "train_on_batch" else receiver


@method("transform texts_to_sequences texts_to_matrix", *USED_AS_ESTIMATORS)
def _transform(walk: Walker, call: Call, receiver: Value) -> Value | None:
    if not _takes(call, receiver):
        return None
    data = as_data(walk, call.arg(0, *FEATURE_KEYWORDS, "y"), call.site)
    step = as_estimator(receiver, call)
    return _result(
        walk, call, step, data, with_own_labels(walk, call, step, transform(walk, call, step, data.table))
    )


def _result(walk: Walker, call: Call, step: Value, data: Data, table: Table) -> Data:
    """With `copy=False` an array changes in place."""
    copy = call.arg(None, "copy") or (step.param("copy") if isinstance(step, Estimator) else None)
    if isinstance(copy, Const) and copy.value is False and data.kind == "array":
        change(walk, data, table)
    return Data(table, _kind_after(step, data))


def _kind_after(step: Value, data: Data) -> Literal["frame", "array"]:
    keeps_frames = not isinstance(step, Estimator) or not step.name.startswith(("sklearn.", "keras."))
    return "frame" if data.kind == "frame" and keeps_frames else "array"


@method("fit_transform", *USED_AS_ESTIMATORS)
def _fit_transform(walk: Walker, call: Call, receiver: Value) -> Value | None:
    if not _takes(call, receiver):
        return None
    table, _ = fit_transform(walk, call, receiver, *given_examples(walk, call))
    return _result(walk, call, receiver, as_data(walk, call.arg(0, *FEATURE_KEYWORDS), call.site), table)


@method("fit_resample fit_sample", Estimator, Data)
def _fit_resample(walk: Walker, call: Call, receiver: Value) -> Value | None:
    if not _takes(call, receiver) or len(call.args) + len(call.kwargs) < 2:
        return None
    sampler = receiver if isinstance(receiver, Estimator) else Estimator("sampler", role="sampler")
    features, labels = fit_transform(walk, call, sampler, *given_examples(walk, call))
    kind = as_data(walk, call.arg(0, "X"), call.site).kind
    labels = labels and labels._replace(facts=labels.facts & features.facts, order=features.order)
    return pair(Data(features, kind), Data(labels, "array") if labels else Data.new(call.site))


@method("inverse_transform", *USED_AS_ESTIMATORS)
def _inverse(walk: Walker, call: Call, receiver: Value) -> Value:
    data = as_data(walk, call.arg(0, "X", "y"), call.site)
    return Data(inverted(call, as_estimator(receiver, call), data.table), "array")


@method(
    """predict predict_proba predict_log_proba decision_function predict_classes predict_generator
    predict_on_batch score_samples""",
    *USED_AS_ESTIMATORS,
)
def _predict(walk: Walker, call: Call, receiver: Value) -> Value | None:
    if not _takes(call, receiver):
        return None
    features, _ = given_examples(walk, call)
    return apply_model(walk, call, as_estimator(receiver, call), features, call.last_name)


@method(ANY, Estimator)
def _predict_otherwise(walk: Walker, call: Call, model: Estimator) -> Value | None:
    """`predict_interval`, `predict_survival_function` and the like."""
    name = call.last_name
    is_predicting = predicts(name) or name.endswith("_predict")
    return _predict(walk, call, model) if is_predicting and not name.startswith("fit") else None


@method("apply decision_path calc_leaf_indexes calc_feature_statistics", Estimator)
def _pass_through_trees(walk: Walker, call: Call, model: Estimator) -> None:
    """The model is applied to the rows, but what comes out is no prediction, and stays unknown."""
    if model.fits and "network" not in model.traits and isinstance(call.arg(0, "X", "data"), Data | Bundle):
        _predict(walk, call, model)


@method("copy", Estimator)
def _copy(walk: Walker, call: Call, model: Estimator) -> Value:
    return deep_copy(model)


@method("staged_predict staged_predict_proba staged_decision_function", Estimator)
def _predict_in_stages(walk: Walker, call: Call, model: Estimator) -> Value:
    features, _ = given_examples(walk, call)
    return Seq.of(
        [apply_model(walk, call, model, features, call.last_name.removeprefix("staged_"))], exact=False
    )


@method("fit_predict", Estimator)
def _fit_predict(walk: Walker, call: Call, estimator: Estimator) -> Value:
    features, labels = given_examples(walk, call)
    fit(walk, call, estimator, features, labels)
    return apply_model(walk, call, estimator, features, "predict")


@method("score evaluate evaluate_generator eval_metrics", *USED_AS_ESTIMATORS)
def _score(walk: Walker, call: Call, receiver: Value) -> Value | None:
    if not _takes(call, receiver):
        return None
    features, labels = given_examples(walk, call)
    return scored(walk, call, apply_model(walk, call, receiver, features, "predict").table, labels)


@function(_SCORERS)
def _scorer(walk: Walker, call: Call) -> Value:
    """One that is made of a known metric says what that `needs`."""
    metric = call.arg(0, "score_func")
    spec = built_in(Metric).get(walk.semantics.canonical(metric.name)) if isinstance(metric, Ref) else None
    return Thing(call.name, call, {"needs": Const(spec.needs)} if spec else {})


@method("__call__", *_SCORERS)
def _score_with_scorer(walk: Walker, call: Call, scorer: Thing) -> Value | None:
    model = call.arg(0, "estimator")
    if model is None or call.arg(1, "X") is None:
        return None
    features, labels = given_examples(walk, call, 1)
    return scored(walk, call, apply_model(walk, call, model, features, "predict").table, labels)


@method("set_params set_output compile add", Estimator)
def _configure(walk: Walker, call: Call, estimator: Estimator) -> Value:
    if call.last_name == "add":
        walk.journal.set(estimator, "inner", (*estimator.inner, *call.args[:1]))
    for name, value in call.kwargs.items():
        walk.journal.write(estimator, estimator.attributes, name, value)
    return estimator


@method("get_support get_feature_names_out", Estimator)
def _support(walk: Walker, call: Call, estimator: Estimator) -> Value:
    return chosen_by(estimator)


@function("keras.clone_model")
def _clone_network(walk: Walker, call: Call) -> Value | None:
    network = call.arg(0, "model")
    return clone(network, call) if isinstance(network, Estimator) else None


@function("sklearn.clone")
def _clone(walk: Walker, call: Call) -> Value | None:
    return clone(call.args[0], call) if call.args else None


@function(
    """sklearn.cross_val_score sklearn.cross_validate sklearn.cross_val_predict sklearn.learning_curve
    sklearn.validation_curve sklearn.permutation_test_score"""
)
def _cross_validate(walk: Walker, call: Call) -> Value | None:
    model = call.arg(0, "estimator")
    if model is None:
        return None
    features, labels = given_examples(walk, call, 1)
    how = call.constant(None, "method", default="predict")
    predicted, score = cross_validate(walk, call, model, features, labels, call.arg(None, "cv"), str(how))
    return predicted if call.last_name == "cross_val_predict" else score


def _own_folds(walk: Walker, model: Estimator) -> Data | None:
    """The scores by which a model such as `LassoCV` chose its setting, which count once the code asks."""
    fitted = model.fit
    if not (model.role == "model" and model.spec and fitted and fitted.call):
        return None
    given = model.param("cv")  # What it makes of a number is its own affair.
    splitter = given if isinstance(given, Thing) else Ref("unknown")
    _, score = cross_validate(walk, fitted.call, model, fitted.features, fitted.labels, splitter)
    return score


def estimator_attribute(walk: Walker, estimator: Estimator, name: str, site: Site) -> Value | None:
    if name in estimator.attributes:
        return estimator.attributes[name]
    if name == "best_estimator_" and estimator.inner:
        return estimator.inner[0]
    if name == "booster_" or (name == "estimator_" and estimator.family == "selector"):
        return estimator
    if name == "named_steps":
        return named_steps(estimator)
    if name == "steps":
        return steps_of(estimator)
    if name in FOLD_SCORES and (score := _own_folds(walk, estimator)):
        return score
    if name in SELECTING_ATTRIBUTES and estimator.made:
        return chosen_by(final_model(estimator, estimator.made))
    mark = estimator.learned
    if name in FITTED_ATTRIBUTES and mark:
        return Data.summary(frozenset([mark]))
    if name == "labels_" and mark:
        data = Data.summary(frozenset([mark]))
        return Data(data.table._replace(rows=mark.rows, grain="rows"), "array")
    return None


@method("__call__", Estimator, first=True)
def _call_step(walk: Walker, call: Call, step: Estimator) -> Value | None:
    """A preprocessing layer is called on data; on a symbolic input it is only wired in."""
    return _transform(walk, call, step) if step.role == "step" and isinstance(call.arg(0), Data) else None


@function("builtins.hasattr")
def _has_attribute(walk: Walker, call: Call) -> Value:
    """What an estimator has learned goes by names that end in an underscore."""
    owner, name = call.arg(0), call.constant(1)
    if isinstance(owner, Estimator) and owner.role == "step" and name in FITTED_ATTRIBUTES:
        return Const(owner.learned is not None)
    if isinstance(owner, Estimator) and name == "predict_proba" and "probabilities" in owner.traits:
        return Const(True)
    return walk.number()
