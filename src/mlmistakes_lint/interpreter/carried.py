"""What a loop carries from pass to pass. One pass stands for all, so a first value decides nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import libcst as cst

from mlmistakes_lint.interpreter.modules import dotted_name
from mlmistakes_lint.interpreter.objects import Scope
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.sources.positions.layout import children
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Length
from mlmistakes_lint.values.moment import Loop

_SUITES = ("body", "orelse", "handlers", "finalbody", "cases")


@dataclass(slots=True)
class _ThisPass:
    bound: dict[tuple[Scope, str], tuple[Loop | None, Value]] = field(default_factory=dict)
    """The constant that each variable was last given, and in which loop."""


def note_binding(walk: Walker, name: str, value: Value) -> None:
    """A constant that a pass sets before it tests it is not carried."""
    if walk.loops and isinstance(value, Const):
        walk.state(_ThisPass).bound[walk.frame.scope, name] = walk.repeating, value


def may_be_stale(walk: Walker, node: cst.BaseExpression, value: Value) -> bool:
    """Whether the constant that an expression gave may be another on a later pass of an open loop."""
    if not isinstance(value, Const) or not walk.repeating:
        return False
    if type(node) is cst.BinaryOperation:
        return not (isinstance(node.left, cst.BaseNumber) and isinstance(node.right, cst.BaseNumber))
    if isinstance(value, Length):
        return type(node) is cst.Call
    name, function = _place(node), walk.frame.function
    if type(node) is cst.Name and walk.state(_ThisPass).bound.get((walk.frame.scope, name)) == (
        walk.repeating,
        value,
    ):
        return False
    scopes = [loop.site.node for loop in walk.loops if loop.symbolic]
    if type(node) is not cst.Name or name not in walk.frame.scope.names:
        # What outlives the running function may be changed by its next call, or by another method.
        scopes += [function.node] if function else []
        if type(node) is not cst.Name and name and type(value.value) in (int, float):
            return True
    return bool(name) and any(name in _assigned(scope) for scope in scopes)


def may_be_renewed(walk: Walker, node: cst.BaseExpression) -> bool:
    """Whether an expression may give something else on a later pass of an open loop, whatever it gave now."""
    return not _place(node) or may_be_stale(walk, node, Const(None))


def _place(node: cst.BaseExpression) -> str:
    """The variable or attribute that an expression reads, or reads an item of."""
    return _place(node.value) if type(node) is cst.Subscript else dotted_name(node)


@lru_cache(maxsize=256)
def _assigned(node: cst.CSTNode) -> frozenset[str]:
    return frozenset(_place(target) for target in _targets(node))


def _targets(node: cst.CSTNode) -> Iterator[cst.BaseExpression]:
    if type(node) is cst.Assign:
        for each in node.targets:
            yield each.target
            yield from (element.value for element in getattr(each.target, "elements", ()))
    elif type(node) is cst.AugAssign or type(node) is cst.AnnAssign:
        yield node.target
    for part in children(node, _SUITES):
        yield from _targets(part)
