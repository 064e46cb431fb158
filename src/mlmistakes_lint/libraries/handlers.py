"""Where handlers sign up for the calls that they describe."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.calls import Handler
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.project.specs import Model, Transformer
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const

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


def things(names: str | Iterable[str]) -> None:
    """These make an object that only remembers its call."""
    function(names)(lambda walk, call: Thing(call.name, call))


def method(names: str | Iterable[str], *receivers: type | str, first: bool = False) -> Callable[[M], M]:
    """Handle methods (`ANY`: all others) of a type of value, or of the `Thing`s of one name or interface.

    A method has one ordinary handler. Any other is marked `first`: it is asked before that one, and
    answers only the calls that it recognises, such as those of its own library.
    """

    def register(handler: M) -> M:
        for name in _each(names):
            for receiver in receivers:
                handlers = METHODS.setdefault((receiver, name), [])
                handlers.insert(0 if first else len(handlers), handler)
        return handler

    return register


def dispatch(walk: Walker, call: Call, receiver: Value, name: str) -> Value | None:
    """The first answer of the handlers for this very thing, its interface, its type, and any method."""
    own: tuple[tuple[type | str, str], ...] = ()
    if isinstance(receiver, Thing):
        spec = receiver.spec
        if isinstance(spec, Model):
            usual = {spec.fit: "fit", spec.predict: "predict", spec.predict_scores: "predict_proba"}
            name = usual.get(name, name)
        own = (receiver.name, name), (spec.interface if isinstance(spec, Model | Transformer) else "", name)
    kind = Const if isinstance(receiver, Const) else type(receiver)
    for key in (*own, (kind, name), (kind, ANY)):
        for handler in METHODS.get(key, ()):
            if result := handler(walk, call, receiver):
                return result
    return None
