"""Walks a file as a program, and then whatever it defines and never calls."""

import re
from collections import Counter
from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call, Escaped
from mlmistakes_lint.heuristics.testing import is_test_file

# Importing these registers the visitors of their nodes.
from mlmistakes_lint.interpreter import (
    definitions,  # noqa: F401
    loops,  # noqa: F401
    statements,  # noqa: F401
)
from mlmistakes_lint.interpreter.calls import follow, instantiate, new_call
from mlmistakes_lint.interpreter.modules import new_scope, run_blocks
from mlmistakes_lint.interpreter.objects import Class, Function, Module
from mlmistakes_lint.interpreter.walker import Frame, Walker
from mlmistakes_lint.sources.parsing.parse import Block
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.moment import Assumption


def walk_program(walk: Walker, body: Sequence[Block]) -> None:
    if not body:
        return
    path = walk.flow.source.path
    scope = new_scope(path, "__main__")
    walk.modules[path] = Module(path, scope)
    walk.scripts.append(path)
    walk.frame = Frame(scope, body[0])
    run_blocks(walk, body, scope, lazily=False)
    if not is_test_file(walk.flow.source):
        _walk_uncalled(walk)


def _walk_uncalled(walk: Walker) -> None:
    """Those that the file never names go first, since they may call the others."""
    mentions: Counter[str] | None = None
    done = 0
    while done < len(walk.defined):
        functions = [each for value in walk.defined[done:] for each in _functions(value, set())]
        done = len(walk.defined)
        waiting = [function for function in functions if not walk.followed[function.node]]
        if len(waiting) > 1:
            counts = mentions = mentions or Counter(re.findall(r"\w+", walk.flow.source.code))
            waiting.sort(key=lambda function: counts[function.name] > 1)
        for function in waiting:
            if not walk.followed[function.node]:
                _walk_alone(walk, function)


def _functions(value: Value, seen: set[Value]) -> list[Function]:
    """A function, or the methods of a class and of its inner classes, each class once."""
    seen.add(value)
    members = value.scope.names.values() if isinstance(value, Class) else [value]
    classes = (member for member in members if isinstance(member, Class) and member not in seen)
    nested = [function for member in classes for function in _functions(member, seen)]
    return [member for member in members if isinstance(member, Function)] + nested


def _walk_alone(walk: Walker, function: Function) -> None:
    """With unknown arguments, and leaving no trace in the state that the next one starts from."""
    site = Site(function.block, function.node)

    def unknown_call(*args: Value) -> Call:
        call = new_call(walk, site, args)
        call.complete = False
        return call

    def run() -> None:
        owner, receiver = function.owner, []
        if owner and function.binding != "static":
            receiver.append(
                owner if function.binding == "class" else instantiate(walk, owner, unknown_call())
            )
        if function.name != "__init__" or not receiver:
            result = follow(walk, function, unknown_call(*receiver))
            walk.record(Escaped(walk.at(site), "return", [result, *receiver]))

    walk.budget = max(walk.budget, 200)  # Its own statements are walked whatever the others have spent.
    walk.attempt([Assumption("uncalled", function, True)], run)
