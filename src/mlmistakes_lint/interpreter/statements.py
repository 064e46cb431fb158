"""Runs statements."""

from collections.abc import Callable

import libcst as cst

from mlmistakes_lint.interpreter.conditions import decide
from mlmistakes_lint.interpreter.containers import delete_item, extend_with
from mlmistakes_lint.interpreter.expressions import evaluate_call, operate
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.journal import MISSING
from mlmistakes_lint.interpreter.modules import dotted_name
from mlmistakes_lint.interpreter.targets import assign, subscript_keys
from mlmistakes_lint.interpreter.walker import Arm, Exit, Walker, visits
from mlmistakes_lint.sources.parsing.parse import Block
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Number, Seq, key_of
from mlmistakes_lint.values.moment import Assumption

_EXITS = ("exit", "quit", "sys.exit")
_JUMPS: dict[type, Exit] = {cst.Raise: "raise", cst.Break: "break", cst.Continue: "continue"}
_REFUTED_KEPT = 8
"""An arm of a long `elif` chain remembers this many of the assumptions that failed before it."""


@visits(cst.SimpleStatementLine)
def _line(walk: Walker, node: cst.SimpleStatementLine) -> Exit:
    return walk.run(node.body)


@visits(cst.Expr)
def _expression(walk: Walker, node: cst.Expr) -> Exit:
    if not isinstance(node.value, cst.Call):
        walk.evaluate(node.value)
        return None
    evaluate_call(walk, node.value, "displayed" if _is_displayed(node, walk.frame.block) else "discarded")
    return "raise" if dotted_name(node.value.func) in _EXITS else None


def _is_displayed(node: cst.Expr, block: Block) -> bool:
    """A notebook shows the value of a cell's last statement."""
    if not (block.ends_cell and block.cell.displays):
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
    operand = dotted_name(node.value.left) if isinstance(node.value, cst.BinaryOperation) else ""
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
        new = old if isinstance(node.target, cst.Name) else new
    assign(walk, node.target, _counted(walk, new))


@visits(cst.Del)
def _delete(walk: Walker, node: cst.Del) -> None:
    targets: list[cst.BaseExpression] = [node.target]
    if isinstance(node.target, cst.Tuple | cst.List):
        targets = [each.value for each in node.target.elements]
    for target in targets:
        if isinstance(target, cst.Subscript):
            delete_item(walk, walk.evaluate(target.value), subscript_keys(walk, target)[0], walk.site(target))
        elif isinstance(target, cst.Name):
            walk.bind(target.value, MISSING)


@visits(cst.Return)
def _return(walk: Walker, node: cst.Return) -> Exit:
    value = walk.evaluate(node.value) if node.value else NONE
    if isinstance(value, Data) and walk.journal.changed(value):
        value = Data(value.table, value.kind, value.picks)  # The branch's changes are about to be undone.
    walk.frame.returned.append(value)
    return "return"


@visits(*_JUMPS)
def _jump(walk: Walker, node: cst.CSTNode) -> Exit:
    return _JUMPS[type(node)]


@visits(cst.Assert)
def _assert(walk: Walker, node: cst.Assert) -> None:
    walk.evaluate(node.test)


@visits(cst.Global, cst.Nonlocal)
def _declare(walk: Walker, node: cst.Global | cst.Nonlocal) -> None:
    scope = walk.frame.scope
    for name in (item.name.value for item in node.names):
        home = scope.module if isinstance(node, cst.Global) else scope.parent
        while home and home.parent and name not in home.names:
            home = home.parent
        scope.outer[name] = home or scope


def _suite(walk: Walker, suite: cst.BaseSuite) -> Callable[[], Exit]:
    return lambda: walk.run(suite.body)


@visits(cst.If)
def _if(walk: Walker, node: cst.If) -> Exit:
    """A chain of `elif`s is one branch with many arms."""
    arms: list[Arm] = []
    when = walk.when
    refuted: tuple[Assumption, ...] = ()
    clause: cst.If | cst.Else | None = node
    while isinstance(clause, cst.If):
        verdict = decide(walk, clause.test)
        if verdict.known:
            break
        if verdict.known is None:
            arms.append(((*refuted, *verdict.if_true), _suite(walk, clause.body)))
            refuted = (*refuted, *verdict.if_false)[-_REFUTED_KEPT:]
            walk.assume(verdict.if_false)
        clause = clause.orelse
    walk.when = when
    otherwise: Callable[[], Exit] = _suite(walk, clause.body) if clause else lambda: None
    return walk.branch([*arms, (refuted, otherwise)], walk.site(node)) if arms else otherwise()


@visits(cst.Match)
def _match(walk: Walker, node: cst.Match) -> Exit:
    subject = walk.evaluate(node.subject)
    arms: list[Arm] = []
    for case in node.cases:
        pattern, body = case.pattern, _suite(walk, case.body)
        value = walk.evaluate(pattern.value) if isinstance(pattern, cst.MatchValue) else None
        if isinstance(subject, Const) and isinstance(value, Const) and not case.guard:
            if subject.value == value.value and not arms:
                return body()
            continue
        arms.append(([Assumption(key_of(subject), key_of(value) if value else case, True)], body))
        if isinstance(pattern, cst.MatchAs) and not pattern.pattern and not case.guard:
            return walk.branch(arms, walk.site(node))
    return walk.branch([*arms, ((), lambda: None)], walk.site(node))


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


@visits(cst.Try, cst.TryStar)
def _try(walk: Walker, node: cst.Try | cst.TryStar) -> Exit:
    """Unless the body plainly raises, the handlers are walked only for their events, and then undone."""
    *failing, succeeding = (Assumption(node, index, True) for index in range(len(node.handlers) + 1))
    handlers = [_suite(walk, handler.body) for handler in node.handlers]
    when = walk.when
    walk.assume([succeeding])
    left = walk.run(node.body.body)
    if not left and node.orelse:
        left = walk.run(node.orelse.body.body)
    walk.when = when
    if left == "raise" and handlers:
        left = handlers[0]()
    else:
        for assumption, handler in zip(failing, handlers, strict=True):
            walk.attempt([assumption], handler)
    return (walk.run(node.finalbody.body.body) if node.finalbody else None) or left
