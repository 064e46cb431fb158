"""Where functions sign up to see a call after it has been handled, to add what they know of networks."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.tables.packages import ARRAYS
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data
from mlmistakes_lint.values.tensors import Tensor

Observer = Callable[[Walker, Call, Value], Value | None]
"""Also gets the result, and may give one that says more."""
Operation = Callable[[Walker, Call, Value, Value], Tensor | None]
"""Gets the call as that of a method, its subject and its result, and gives what is known of the result."""

_OBSERVERS: dict[str, list[Observer]] = {}
_OPERATIONS: dict[str, Operation] = {}


def _each(names: str | Iterable[str]) -> Iterable[str]:
    return names.split() if isinstance(names, str) else names


def after(names: str | Iterable[str]) -> Callable[[Observer], Observer]:
    """See the calls of these names: `package.last_name`, or `.name` for a method."""

    def register(observer: Observer) -> Observer:
        for name in _each(names):
            _OBSERVERS.setdefault(name, []).append(observer)
        return observer

    return register


def operation(names: str | Iterable[str]) -> Callable[[Operation], Operation]:
    """Describe methods of arrays, and the functions of the same names. A later one replaces an earlier."""

    def register(describe: Operation) -> Operation:
        _OPERATIONS.update(dict.fromkeys(_each(names), describe))
        return describe

    return register


def describe(result: Value, tensor: Tensor | None, since: int) -> None:
    """Say what is known of a result, unless it is an older value that was only handed back."""
    if tensor is not None and isinstance(result, Data) and result.born > since:
        result.tensor = tensor


def observe(walk: Walker, call: Call, result: Value) -> Value:
    for observer in _OBSERVERS.get(call.name, ()):
        result = observer(walk, call, result) or result
    if known := _OPERATIONS.get(call.last_name):
        if call.receiver:
            describe(result, known(walk, call, call.receiver, result), call.time)
        elif call.name.partition(".")[0] in ARRAYS and (subject := call.arg(0, "input", "data", "a", "x")):
            describe(result, known(walk, replace(call, args=call.args[1:]), subject, result), call.time)
    return result
