"""Runs statements."""

import libcst as cst

from mlmistakes_lint.events.calls import Displayed
from mlmistakes_lint.interpreter import branches  # noqa: F401  Importing it registers its visitors.
from mlmistakes_lint.interpreter.conditions import decide
from mlmistakes_lint.interpreter.containers import delete_item, extend_with
from mlmistakes_lint.interpreter.expressions import evaluate_call, operate
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.journal import MISSING
from mlmistakes_lint.interpreter.modules import dotted_name
from mlmistakes_lint.interpreter.targets import assign, subscript_keys
from mlmistakes_lint.interpreter.walker import Exit, Walker, visits
from mlmistakes_lint.sources.parsing.parse import Block
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Number, Seq
from mlmistakes_lint.values.paths import Assumption

_EXITS = ("exit", "quit", "sys.exit", "os._exit")
_JUMPS: dict[type, Exit] = {cst.Raise: "raise", cst.Break: "break", cst.Continue: "continue"}


@visits(cst.SimpleStatementLine)
def _line(walk: Walker, node: cst.SimpleStatementLine) -> Exit:
    return walk.run(node.body)


@visits(cst.Expr)
def _expression(walk: Walker, node: cst.Expr) -> Exit:
    written = node.value
    if type(written) is cst.SimpleString:
        return None
    if type(written) is cst.Call:
        value = evaluate_call(
            walk, written, "displayed" if _is_displayed(node, walk.frame.block) else "discarded"
        )
    else:
        value = walk.evaluate(written)
    if walk.frame.function is None and not isinstance(value, Const):
        walk.record(Displayed(walk.at(walk.site(written)), value))
    return "raise" if type(written) is cst.Call and dotted_name(written.func) in _EXITS else None


def _is_displayed(node: cst.Expr, block: Block) -> bool:
    """A notebook shows the value of a cell's last statement."""
    if not (block.ends_cell and block.cell.displays) or isinstance(node.semicolon, cst.Semicolon):
        return False
    last = block.body[-1]
    return isinstance(last, cst.SimpleStatementLine) and last.body[-1] is node


def _counted(walk: Walker, value: Value) -> Value:
    """A number that a loop steps is not the number of its first pass."""
    loop = walk.repeating
    return Number(object(), loop=loop) if loop and is_number(value) else value


@visits(cst.Assign)
def _assign(walk: Walker, node: cst.Assign) -> None:
    value = walk.evaluate(node.value)
    operand = dotted_name(node.value.left) if type(node.value) is cst.BinaryOperation else ""
    for each in node.targets:
        stepped = operand and dotted_name(each.target) == operand  # As in `i = i + 1`.
        assign(walk, each.target, _counted(walk, value) if stepped else value)


@visits(cst.AnnAssign)
def _annotated(walk: Walker, node: cst.AnnAssign) -> None:
    if node.value:
        assign(walk, node.target, walk.evaluate(node.value))


@visits(cst.AugAssign)
def _augmented(walk: Walker, node: cst.AugAssign) -> None:
    old, other = walk.evaluate(node.target), walk.evaluate(node.value)
    if isinstance(old, Seq) and old.kind == "list" and isinstance(node.operator, cst.AddAssign):
        extend_with(walk, old, other, walk.site(node))
        return
    new = operate(walk, node.operator, old, other, node)
    if isinstance(old, Data) and isinstance(new, Data) and old.table.grain == new.table.grain == "rows":
        walk.journal.set(old, "table", new.table)  # Arrays and frames change in place.
        walk.journal.set(old, "tensor", new.tensor)
        walk.journal.set(old, "picks", new.picks)
        new = old if type(node.target) is cst.Name else new
    assign(walk, node.target, _counted(walk, new))


@visits(cst.Del)
def _delete(walk: Walker, node: cst.Del) -> None:
    targets: list[cst.BaseExpression] = [node.target]
    if isinstance(node.target, cst.Tuple | cst.List):
        targets = [each.value for each in node.target.elements]
    for target in targets:
        if type(target) is cst.Subscript:
            delete_item(walk, walk.evaluate(target.value), subscript_keys(walk, target)[0], walk.site(target))
        elif type(target) is cst.Name:
            walk.bind(target.value, MISSING)


@visits(cst.Return)
def _return(walk: Walker, node: cst.Return) -> Exit:
    value = walk.evaluate(node.value) if node.value else NONE
    if isinstance(value, Data) and walk.journal.changed(value):
        # The branch's changes are about to be undone.
        value = Data(value.table, value.kind, value.picks, constructed=value.constructed)
    walk.frame.returned.append((walk.when, value))
    return "return"


@visits(*_JUMPS)
def _jump(walk: Walker, node: cst.CSTNode) -> Exit:
    return _JUMPS[type(node)]


@visits(cst.Assert)
def _assert(walk: Walker, node: cst.Assert) -> None:
    """Only what lists a subject's values is kept, since a path remembers few assumptions."""
    walk.assume(tuple(each for each in decide(walk, node.test).if_true if each.holds and _is_named(each)))


def _is_named(assumption: Assumption) -> bool:
    return all(isinstance(value, str) for value in assumption.values)


@visits(cst.Global, cst.Nonlocal)
def _declare(walk: Walker, node: cst.Global | cst.Nonlocal) -> None:
    scope = walk.frame.scope
    for name in (item.name.value for item in node.names):
        home = scope.module if isinstance(node, cst.Global) else scope.parent
        while home and home.parent and name not in home.names:
            home = home.parent
        scope.outer[name] = home or scope


@visits(cst.With)
def _with(walk: Walker, node: cst.With) -> Exit:
    contexts = walk.contexts
    for item in node.items:
        value = walk.evaluate(item.item)
        walk.contexts += (value,)
        if item.asname:
            assign(walk, item.asname.name, value)
    left = walk.run(node.body.body)
    walk.contexts = contexts
    return left
