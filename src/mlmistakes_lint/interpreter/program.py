"""Walks a file from its entries: as a program, and then the functions that no call has led into."""

from collections.abc import Iterable, Iterator, Sequence

from mlmistakes_lint.events.calls import Call, Escaped
from mlmistakes_lint.heuristics.testing import is_test_file

# Importing these registers the visitors of their nodes.
from mlmistakes_lint.interpreter import (
    definitions,  # noqa: F401
    loops,  # noqa: F401
    statements,  # noqa: F401
)
from mlmistakes_lint.interpreter.calls import enter, instantiate, new_call
from mlmistakes_lint.interpreter.following import Following, note_callbacks, was_missed
from mlmistakes_lint.interpreter.modules import is_local, new_scope, run_blocks
from mlmistakes_lint.interpreter.objects import Class, Function, Module
from mlmistakes_lint.interpreter.shared_state import forget_attributes, forget_globals
from mlmistakes_lint.interpreter.subclasses import completing
from mlmistakes_lint.interpreter.walker import Frame, Walker
from mlmistakes_lint.project.index.entries import Calls, Definition, Entries
from mlmistakes_lint.sources.parsing.parse import Block
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.paths import Assumption


def walk_program(walk: Walker, body: Sequence[Block], entries: Entries) -> Calls:
    if not body:
        return Calls()
    path = walk.flow.source.path
    scope = new_scope(path, "__main__" if entries.program else path.stem)
    walk.modules[path] = Module(path, scope)
    walk.scripts.append(path)
    walk.frame = Frame(scope, body[0])
    walk.state(Following).shallow = entries.shallow
    put_off = run_blocks(walk, body, scope, lazily=not entries.program)
    if not is_test_file(walk.flow.source):
        if entries.program:
            walk.semantics.finished(walk)
        wanted = entries.functions
        outermost = {name.partition(".")[0] for name in wanted or ()}
        for block, definition in put_off:
            if (wanted is None or not outermost.isdisjoint(block.declares)) and block.body:
                walk.force(definition, Site(block, block.body[0]))
        _walk_entries(walk, entries)
        _walk_inner_functions(walk)
    named = [function for function in _defined(walk) if not is_local(function)]
    note_callbacks(walk)
    return Calls(
        _definitions(each for each in named if walk.followed[each.node]),
        _definitions(each for each in named if was_missed(walk, each)),
    )


def _definitions(functions: Iterable[Function]) -> tuple[Definition, ...]:
    return tuple(sorted({each.definition for each in functions}))


def _walk_entries(walk: Walker, entries: Entries) -> None:
    own: dict[str, list[Function]] = {}
    for function in _defined(walk):
        if function.block.source is walk.flow.source and not is_local(function):
            own.setdefault(function.definition[1], []).append(function)
    for name in own if entries.functions is None else entries.functions:
        walk.state(Following).shallow = entries.shallow or name in entries.aside
        for function in own.get(name, ()):
            note_callbacks(walk)
            if not walk.followed[function.node] or was_missed(walk, function):
                _walk_alone(walk, function, function.owner)
                site = Site(function.block, function.node)
                for heir in () if walk.state(Following).shallow else completing(walk, function, site):
                    _walk_alone(walk, function, heir)
    walk.state(Following).shallow = entries.shallow or (
        entries.aside == entries.functions and not entries.program
    )


def _walk_inner_functions(walk: Walker) -> None:
    """What a walked function defined and never called, such as a callback. The last may call the others."""
    done = 0
    while done < len(walk.defined):
        inner = [function for function in _defined(walk, done) if is_local(function)]
        done = len(walk.defined)
        for function in reversed(inner):
            if not walk.followed[function.node]:
                _walk_alone(walk, function, function.owner)


def _defined(walk: Walker, start: int = 0) -> Iterator[Function]:
    return (function for value in walk.defined[start:] for function in _functions(value, set()))


def _functions(value: Value, seen: set[Value]) -> list[Function]:
    """A function, or the methods of a class and of its inner classes, each class once."""
    seen.add(value)
    members = value.scope.names.values() if isinstance(value, Class) else [value]
    classes = (member for member in members if isinstance(member, Class) and member not in seen)
    nested = [function for member in classes for function in _functions(member, seen)]
    return [member for member in members if isinstance(member, Function)] + nested


def _walk_alone(walk: Walker, function: Function, owner: Class | None) -> None:
    """With unknown arguments, and leaving no trace in the state that the next one starts from."""
    site = Site(function.block, function.node)

    def unknown_call(*args: Value) -> Call:
        call = new_call(walk, site, args)
        call.complete = False
        return call

    def run() -> None:
        forget_globals(walk, function)
        receiver: list[Value] = []
        if owner and function.binding == "class":
            receiver.append(owner)
        elif owner and function.binding != "static":
            instance = instantiate(walk, owner, unknown_call())
            if function.name == "__init__":
                return
            forget_attributes(walk, instance, function)
            receiver.append(instance)
        result = enter(walk, function, unknown_call(*receiver))
        walk.semantics.returned(walk, result, site)
        walk.record(Escaped(walk.at(site), "return", [result, *receiver]))

    walk.budget = max(walk.budget, 200)  # Its own statements are walked whatever the others have spent.
    walk.attempt([Assumption("uncalled", frozenset([(function, owner)]))], run)
