"""Plots and inspections that are handed a fitted model, and apply it."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.predicting import given_examples, scored
from mlmistakes_lint.libraries.estimators.protocol import apply_model, cross_validate
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.sources.syntax import attribute_of, name_of, receiver_of
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data


@function("sklearn.permutation_importance sklearn.partial_dependence sklearn.plot_partial_dependence")
def _apply(walk: Walker, call: Call) -> None:
    """It predicts on the rows, but what it gives is no score of the model, and stays unknown."""
    if model := call.arg(0, "estimator"):
        apply_model(walk, call, model, given_examples(walk, call, 1)[0], "predict")


@function(
    """sklearn.plot_confusion_matrix sklearn.plot_roc_curve sklearn.plot_precision_recall_curve
    sklearn.plot_det_curve catboost.get_roc_curve catboost.get_confusion_matrix"""
)
def _score(walk: Walker, call: Call) -> None:
    if model := call.arg(0, "estimator", "model"):
        features, labels = given_examples(walk, call, 1)
        scored(walk, call, apply_model(walk, call, model, features, "predict").table, labels)


def _cross_validate(walk: Walker, call: Call) -> None:
    if model := call.arg(0, "estimator"):
        cross_validate(walk, call, model, *given_examples(walk, call, 1), call.arg(None, "cv"))


@function("mlxtend.plot_decision_regions")
def _draw_regions(walk: Walker, call: Call) -> None:
    """The rows only say how far a grid of made-up points reaches."""
    if model := call.arg(2 if call.name.startswith("mlxtend.") else 0, "clf", "estimator"):
        apply_model(walk, call, model, Data.new(call.site, "made").table, "predict")


_SCORING = "RocCurve PrecisionRecall DetCurve ConfusionMatrix Calibration PredictionError"
DISPLAYS = {
    **{f"{name}Display": _score for name in _SCORING.split()},
    "LearningCurveDisplay": _cross_validate,
    "ValidationCurveDisplay": _cross_validate,
    "PartialDependenceDisplay": _apply,
    "DecisionBoundaryDisplay": _draw_regions,
}


@function("sklearn.from_estimator")
def _display(walk: Walker, call: Call) -> Value | None:
    written = receiver_of(call.site)
    if handler := DISPLAYS.get(name_of(written) or attribute_of(written) or ""):
        handler(walk, call)
    return None
