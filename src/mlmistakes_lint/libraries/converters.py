"""The project's functions that only put a table in another container or on another device. Their text shows
that they keep its rows, so those are not lost where a bound stops the walk from following a call."""

from collections.abc import Iterable, Iterator

import libcst as cst

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.objects import Function, Scope
from mlmistakes_lint.interpreter.walker import Frame, Walker
from mlmistakes_lint.libraries.tables.operations import CONVERSIONS, TO_ARRAY
from mlmistakes_lint.libraries.tables.packages import ARRAYS
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Data, Ref

_NOTHING = "None"
"""Among a function's conversions: it gives None for None."""


class _DoesMore(Exception):
    """The function is no converter."""


class _Conversions(dict[cst.CSTNode, frozenset[str] | None]):
    """The names of those that each function may apply; None if it does anything else."""


def converted(walk: Walker, function: Function, call: Call) -> Value | None:
    """The result of a call that was not followed, if the function is a converter."""
    given = call.arg(0)
    names = _conversions(walk, function) if isinstance(given, Data) or given is NONE else None
    if names is None:
        return None
    if not isinstance(given, Data):
        return NONE if _NOTHING in names else None
    if names.isdisjoint(TO_ARRAY):
        return Data(given.table, given.kind, given.picks) if given.kind and names - {_NOTHING} else given
    return Data(given.table, given.kind if given.kind in ("index", "mask") else "array", given.picks)


def _conversions(walk: Walker, function: Function) -> frozenset[str] | None:
    known, node = walk.state(_Conversions), function.node
    if node not in known:
        known[node] = None  # What a recursive function sees.
        first = next(iter((*node.params.posonly_params, *node.params.params)), None)
        if first and isinstance(node, cst.FunctionDef) and not (node.decorators or function.owner):
            try:
                with walk.entering(Frame(Scope(function.scope), function.block, function, None)):
                    known[node] = _Reader(walk, node, first.name.value).conversions()
            except _DoesMore:
                return None
    return known[node]


def _statements(suite: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for each in getattr(suite, "body", ()):
        yield from each.body if isinstance(each, cst.SimpleStatementLine) else [each]


class _Reader:
    """Reads a function in which every variable that is set, and every result, is its first argument."""

    def __init__(self, walk: Walker, node: cst.FunctionDef, first: str) -> None:
        self.walk, self.node, self.first = walk, node, first
        self.parameters = {each.name.value for each in (*node.params.params, *node.params.kwonly_params)}
        self.holders = {first}
        self.names: set[str] = set()

    def conversions(self) -> frozenset[str]:
        if not self.ends(_statements(self.node.body)):
            raise _DoesMore
        return frozenset(self.names)

    def ends(self, statements: Iterable[cst.CSTNode]) -> bool:
        """Whether every path through these returns or raises."""
        for statement in statements:
            match statement:
                case cst.Raise():
                    return True
                case cst.Return(value=value):
                    self.read(value)
                    return True
                case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value=name))], value=value):
                    self.read(value)
                    if name != self.first and name in self.parameters:
                        raise _DoesMore
                    self.holders.add(name)
                case cst.If() if self.passes_none(statement):
                    self.names.add(_NOTHING)
                case cst.If(body=body, orelse=other):
                    rest = _statements(other.body) if isinstance(other, cst.Else) else filter(None, [other])
                    if self.ends(_statements(body)) & self.ends(rest):
                        return True
                case cst.Expr(value=cst.SimpleString()) | cst.Assert() | cst.Pass():
                    pass
                case _:
                    raise _DoesMore
        return False

    def passes_none(self, statement: cst.If) -> bool:
        """`if x is None: return None`."""
        match statement.test, list(_statements(statement.body)), statement.orelse:
            case (
                cst.Comparison(
                    left=cst.Name(value=self.first),
                    comparisons=[cst.ComparisonTarget(operator=cst.Is(), comparator=cst.Name(value="None"))],
                ),
                [cst.Return(value=None | cst.Name(value="None" | self.first))],
                None,
            ):
                return True
        return False

    def read(self, value: cst.BaseExpression | None) -> None:
        match value:
            case cst.Name(value=name) if name in self.holders:
                pass
            case cst.IfExp(body=body, orelse=other):
                self.read(body)
                self.read(other)
            case cst.Attribute(value=table, attr=cst.Name(value="values")):
                self.read(table)
                self.names.add("to_numpy")
            case cst.Call(func=callee, args=[cst.Arg(value=table, keyword=None, star=""), *_]) if (
                self.is_global(callee)
            ):
                self.read(table)
                self.names |= self.applied_by(callee)
            case cst.Call(func=cst.Attribute(value=table, attr=cst.Name(value=name))) if name in CONVERSIONS:
                self.read(table)
                self.names.add(name)
            case _:
                raise _DoesMore

    def is_global(self, callee: cst.BaseExpression) -> bool:
        while isinstance(callee, cst.Attribute):
            callee = callee.value
        return isinstance(callee, cst.Name) and callee.value not in self.holders | self.parameters

    def applied_by(self, node: cst.BaseExpression) -> frozenset[str]:
        callee = self.walk.force(self.walk.evaluate(node), self.walk.site(node))
        if isinstance(callee, Ref):
            package, _, name = self.walk.semantics.canonical(callee.name).partition(".")
            if package in ARRAYS and name in CONVERSIONS:
                return frozenset([name])
        elif isinstance(callee, Function) and (names := _conversions(self.walk, callee)) is not None:
            return names - {_NOTHING}
        raise _DoesMore
