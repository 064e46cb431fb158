"""The `fit` methods of the project's own classes. What is trained within one is part of that one training."""

from mlmistakes_lint.heuristics.signatures import predicts
from mlmistakes_lint.values.moment import Caller, Event

_FITTING = ("fit", "partial_fit", "fit_predict", "fit_transform", "fit_resample", "_fit_resample")


def enclosing_fit(event: Event) -> Caller | None:
    """The outermost call of such a method that was running."""
    calls = (each for each in event.at.callers if isinstance(each, Caller))
    return next((each for each in calls if each.members and each.name in _FITTING), None)


def can_predict(call: Caller) -> bool:
    """Whether the class of its object does."""
    return any(predicts(name) or name == "score" for name in _members(call))


def fits_a_step(call: Caller) -> bool:
    return not can_predict(call) and "transform" in _members(call)


def _members(call: Caller) -> set[str]:
    return call.members() if call.members else set()


def is_walked_alone(call: Caller) -> bool:
    """No code is seen to make the call."""
    return type(call.node).__name__ == "FunctionDef"


def is_within_a_model(event: Event) -> bool:
    """Whether a method that fits or predicts was running, on an object of the project."""
    methods = (each.name for each in event.at.callers if isinstance(each, Caller) and each.members)
    return any(name == "fit" or predicts(name) for name in methods)
