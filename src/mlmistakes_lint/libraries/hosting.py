"""Where frameworks sign up for the functions and classes that they call, or whose calls they prepare."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

import libcst as cst

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.objects import Class, Function
from mlmistakes_lint.interpreter.walker import Frame, Walker
from mlmistakes_lint.sources.parsing.parse import blocks
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Ref

FunctionHost = Callable[[Walker, Call, Function, Thing], Value | None]
"""Also gets the decorator. It may change the call's arguments, and gives None to have the call followed."""
ClassHost = Callable[[Walker, Call, Class], Value | None]
F = TypeVar("F", bound=FunctionHost)
C = TypeVar("C", bound=ClassHost)

_DECORATORS: dict[str, FunctionHost] = {}
_WRITTEN: set[str] = set()
_BASES: dict[str, ClassHost] = {}


@dataclass
class _Decorated:
    by: dict[Function, list[Thing]] = field(default_factory=dict)


def decorator(names: str, written: str = "") -> Callable[[F], F]:
    """Host the functions under a decorator, by `package.last_name` or the name of the `Thing` that it is.

    Only those are evaluated that end in such a last name, or in one of the words `written`.
    """

    def register(host: F) -> F:
        _DECORATORS.update(dict.fromkeys(names.split(), host))
        _WRITTEN.update(name.rpartition(".")[2] for name in f"{names} {written}".split())
        return host

    return register


def base_class(names: str) -> Callable[[C], C]:
    """Host the calls of classes that derive from one of these."""

    def register(host: C) -> C:
        _BASES.update(dict.fromkeys(names.split(), host))
        return host

    return register


def hosted(walk: Walker, definition: Function | Class, call: Call) -> Value | None:
    if isinstance(definition, Class):
        bases = (walk.semantics.canonical(base.name) for base in definition.foreign_bases())
        host = next(filter(None, map(_BASES.get, bases)), None)
        return host(walk, call, definition) if host else None
    for made in decorators_of(walk, definition):
        if made.name in _DECORATORS and (result := _DECORATORS[made.name](walk, call, definition, made)):
            return result
    return None


def decorators_of(walk: Walker, function: Function) -> list[Thing]:
    """Those that may be a framework's, from the top down."""
    written = function.node.decorators if isinstance(function.node, cst.FunctionDef) else ()
    if not written:
        return []
    known = walk.state(_Decorated).by
    if function not in known:
        known[function] = []
        for each in (each.decorator for each in written if _last_word(each.decorator) in _WRITTEN):
            value = evaluated(walk, function, each)
            if isinstance(value, Ref | Thing):
                made = value if isinstance(value, Thing) else Thing(walk.semantics.canonical(value.name))
                known[function].append(made)
    return known[function]


def _last_word(node: cst.BaseExpression) -> str:
    node = node.func if isinstance(node, cst.Call) else node
    name = node.attr if isinstance(node, cst.Attribute) else node
    return name.value if isinstance(name, cst.Name) else ""


def evaluated(walk: Walker, function: Function, node: cst.BaseExpression) -> Value:
    """A part of a function's header."""
    with walk.entering(Frame(function.scope, function.block)):
        return walk.evaluate(node)


def parameters(function: Function) -> list[cst.Param]:
    given = function.node.params
    return [*given.posonly_params, *given.params, *given.kwonly_params]


def not_given(function: Function, call: Call) -> list[cst.Param]:
    return [each for each in parameters(function)[len(call.args) :] if each.name.value not in call.kwargs]


def described_by(walk: Walker, function: Function, parameter: cst.Param) -> list[Value]:
    """The calls that describe a parameter: its default, or what follows the type in `Annotated`."""
    annotation = parameter.annotation.annotation if parameter.annotation else None
    extras = annotation.slice[1:] if isinstance(annotation, cst.Subscript) else ()
    nodes = [parameter.default, *(each.slice.value for each in extras if isinstance(each.slice, cst.Index))]
    return [evaluated(walk, function, node) for node in nodes if isinstance(node, cst.Call)]


def functions_under(walk: Walker, beside: Function | Frame, name: str, site: Site) -> Iterator[Function]:
    """The functions of a module that have a decorator with this text in it."""
    names = beside.scope.module.names
    for block in blocks(beside.block.source):
        if block.defines in names and any(name in line for line in block.decorators):
            function = walk.force(names[block.defines or ""], site)
            if isinstance(function, Function):
                yield function
