"""The `fit` methods of the project's own classes. What is trained within one is part of that one training."""

import re

from mlmistakes_lint.values.moment import Caller, Event

_FITTING = ("fit", "partial_fit", "fit_predict", "fit_transform")
_PREDICTING = re.compile(r"(?:fit_)?(?:predict|score)(?:_\w+)?")


def enclosing_fit(event: Event) -> Caller | None:
    """The outermost call of such a method that was running."""
    calls = (each for each in event.at.callers if isinstance(each, Caller))
    return next((each for each in calls if each.members and each.name in _FITTING), None)


def can_predict(call: Caller) -> bool:
    """Whether the class of its object does."""
    return any(_PREDICTING.fullmatch(name) for name in _members(call))


def fits_a_step(call: Caller) -> bool:
    return not can_predict(call) and "transform" in _members(call)


def _members(call: Caller) -> set[str]:
    return call.members() if call.members else set()


def is_walked_alone(call: Caller) -> bool:
    """No code is seen to make the call."""
    return type(call.node).__name__ == "FunctionDef"
