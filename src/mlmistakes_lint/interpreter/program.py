"""Walks a file from its entries: as a program, and then the functions that no call has led into."""

from collections.abc import Callable, Iterable, Iterator, Sequence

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
from mlmistakes_lint.interpreter.objects import Class, Function, Lazy, Module, Scope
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
    scope = begin(walk, "__main__" if entries.program else walk.flow.source.path.stem)
    walk.frame = Frame(scope, body[0])
    walk.state(Following).shallow = entries.shallow
    put_off = run_blocks(walk, body, scope, lazily=not entries.program)
    if not is_test_file(walk.flow.source):
        if entries.program:
            walk.semantics.finished(walk)
        wanted = entries.functions
        outermost = {name.partition(".")[0] for name in wanted or ()}
        define(
            walk, (each for each in put_off if wanted is None or not outermost.isdisjoint(each[0].declares))
        )
        _walk_entries(walk, entries)
        for function in uncalled(walk, is_local):
            walk_alone(walk, function, function.owner)
    named = [function for function in _defined(walk) if not is_local(function)]
    note_callbacks(walk)
    return Calls(
        _definitions(each for each in named if walk.followed[each.node]),
        _definitions(each for each in named if was_missed(walk, each)),
    )


def begin(walk: Walker, name: str) -> Scope:
    """Open the walk's own file, as a module of this name."""
    source = walk.flow.source
    scope = new_scope(source.path, name)
    walk.modules[source.path] = Module(source.path, scope)
    walk.scripts.append(source.path)
    return scope


def define(walk: Walker, put_off: Iterable[tuple[Block, Lazy]]) -> None:
    for block, definition in put_off:
        if block.body:
            walk.force(definition, Site(block, block.body[0]))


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
                walk_alone(walk, function, function.owner)
                site = Site(function.block, function.node)
                for heir in () if walk.state(Following).shallow else completing(walk, function, site):
                    walk_alone(walk, function, heir)
    walk.state(Following).shallow = entries.shallow or (
        entries.aside == entries.functions and not entries.program
    )


def uncalled(walk: Walker, chosen: Callable[[Function], bool] = bool) -> Iterator[Function]:
    """The functions that no call has led into by their turn, such as callbacks, and then those that their
    walks define. The last comes first, since it may call the others."""
    done = 0
    while done < len(walk.defined):
        functions = list(filter(chosen, _defined(walk, done)))
        done = len(walk.defined)
        yield from (function for function in reversed(functions) if not walk.followed[function.node])


def _defined(walk: Walker, start: int = 0) -> Iterator[Function]:
    return (function for value in walk.defined[start:] for function in _functions(value, set()))


def _functions(value: Value, seen: set[Value]) -> list[Function]:
    """A function, or the methods of a class and of its inner classes, each class once."""
    seen.add(value)
    members = value.scope.names.values() if isinstance(value, Class) else [value]
    classes = (member for member in members if isinstance(member, Class) and member not in seen)
    nested = [function for member in classes for function in _functions(member, seen)]
    return [member for member in members if isinstance(member, Function)] + nested


def walk_alone(walk: Walker, function: Function, owner: Class | None) -> None:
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
