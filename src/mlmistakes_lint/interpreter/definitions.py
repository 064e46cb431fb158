"""`def` and `class`."""

import libcst as cst

from mlmistakes_lint.heuristics.naming import registers
from mlmistakes_lint.interpreter.calls import invoke
from mlmistakes_lint.interpreter.modules import dotted_name
from mlmistakes_lint.interpreter.objects import Bound, Class, Function, Scope
from mlmistakes_lint.interpreter.walker import Frame, Walker, visits
from mlmistakes_lint.values.base import Value


def _define(walk: Walker, name: str, value: Value) -> None:
    walk.bind(name, value)
    if not walk.frame.scope.is_class:
        walk.defined.append(value)


@visits(cst.FunctionDef)
def _function(walk: Walker, node: cst.FunctionDef) -> None:
    """A decorator is taken to leave its function's meaning alone."""
    scope = walk.frame.scope
    closure = scope.parent if scope.is_class and scope.parent else scope
    function = Function(node, walk.frame.block, closure, node.name.value)
    for decorator in node.decorators:
        name = dotted_name(decorator.decorator).rpartition(".")[2]
        if name in ("setter", "deleter", "overload"):
            return
        if name in ("property", "cached_property"):
            function.binding = "property"
        elif name in ("staticmethod", "classmethod"):
            function.binding = "static" if name == "staticmethod" else "class"
        elif not getattr(decorator.decorator, "args", None) and "." in dotted_name(_callee(decorator)):
            function.decorators += (walk.evaluate(decorator.decorator),)
    _register(walk, node, function)
    _define(walk, function.name, function)


def _register(walk: Walker, node: cst.FunctionDef | cst.ClassDef, value: Value) -> None:
    """Run the project's own decorators that fill a registry, for that effect alone."""
    for decorator in node.decorators:
        if registers(dotted_name(_callee(decorator))):
            action = walk.evaluate(decorator.decorator)
            if isinstance(action, Function | Bound):
                invoke(walk, action, walk.site(decorator.decorator), value)


def _callee(decorator: cst.Decorator) -> cst.BaseExpression:
    written = decorator.decorator
    return written.func if isinstance(written, cst.Call) else written


@visits(cst.ClassDef)
def _class(walk: Walker, node: cst.ClassDef) -> None:
    bases = [base.value.value if isinstance(base.value, cst.Subscript) else base.value for base in node.bases]
    fields = [
        dotted_name(small.target)
        for line in node.body.body
        for small in (line.body if isinstance(line, cst.SimpleStatementLine) else [line])
        if isinstance(small, cst.AnnAssign)
    ]
    scope = Scope(walk.frame.scope, is_class=True)
    cls = Class(node.name.value, [walk.evaluate(base) for base in bases], scope, fields)
    with walk.entering(Frame(scope, walk.frame.block)):
        walk.run(node.body.body)
    for member in scope.names.values():
        if isinstance(member, Function) and member.owner is None and member.name != "lambda":
            member.owner = cls
    _register(walk, node, cls)
    _define(walk, cls.name, cls)
