"""Where handlers sign up for the calls that they describe."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from mlmistakes_lint.flow.events import Call
from mlmistakes_lint.flow.values import Value
from mlmistakes_lint.walk.calls import Handler
from mlmistakes_lint.walk.walker import Walker

MethodHandler = Callable[[Walker, Call, Any], Value | None]
"""Also gets the receiver. None leaves the call to the next handler, or to the default."""
H = TypeVar("H", bound=Handler)
M = TypeVar("M", bound=MethodHandler)

FUNCTIONS: dict[str, Handler] = {}
METHODS: dict[tuple[type | str, str], list[MethodHandler]] = {}
ANY = "*"


def _each(names: str | Iterable[str]) -> Iterable[str]:
    return names.split() if isinstance(names, str) else names


def function(names: str | Iterable[str]) -> Callable[[H], H]:
    """Handle functions or classes, by `package.last_name`."""

    def register(handler: H) -> H:
        FUNCTIONS.update(dict.fromkeys(_each(names), handler))
        return handler

    return register


def method(names: str | Iterable[str], *receivers: type | str) -> Callable[[M], M]:
    """Handle methods (`ANY`: all others) of a type of value, or of the `Thing`s of one name."""

    def register(handler: M) -> M:
        for name in _each(names):
            for receiver in receivers:
                METHODS.setdefault((receiver, name), []).append(handler)
        return handler

    return register


def dispatch(walk: Walker, call: Call, receiver: Value, name: str) -> Value | None:
    for key in ((getattr(receiver, "name", ""), name), (type(receiver), name), (type(receiver), ANY)):
        for handler in METHODS.get(key, ()):
            if result := handler(walk, call, receiver):
                return result
    return None
