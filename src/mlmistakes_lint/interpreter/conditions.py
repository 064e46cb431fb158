"""Decides a test, or says what a branch on it must assume."""

from typing import NamedTuple

import libcst as cst

from mlmistakes_lint.interpreter.folding import fold, is_number
from mlmistakes_lint.interpreter.modules import dotted_name
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Either, Map, Number, Seq, key_of
from mlmistakes_lint.values.moment import Assumption

COMPARISONS: dict[type, str] = {
    cst.LessThan: "<",
    cst.LessThanEqual: "<=",
    cst.GreaterThan: ">",
    cst.GreaterThanEqual: ">=",
    cst.Equal: "==",
    cst.NotEqual: "!=",
    cst.In: "in",
    cst.NotIn: "not in",
    cst.Is: "is",
    cst.IsNot: "is not",
}


class Verdict(NamedTuple):
    known: bool | None
    if_true: tuple[Assumption, ...] = ()
    if_false: tuple[Assumption, ...] = ()

    def negated(self) -> "Verdict":
        return Verdict(None if self.known is None else not self.known, self.if_false, self.if_true)


def decide(walk: Walker, test: cst.BaseExpression) -> Verdict:
    if isinstance(test, cst.UnaryOperation) and isinstance(test.operator, cst.Not):
        return decide(walk, test.expression).negated()
    if isinstance(test, cst.BooleanOperation):
        return (
            _both(walk, test)
            if isinstance(test.operator, cst.And)
            else _both(walk, test, flip=True).negated()
        )
    if isinstance(test, cst.Comparison) and len(test.comparisons) == 1:
        target = test.comparisons[0]
        left, right = walk.evaluate(test.left), walk.evaluate(target.comparator)
        symbol = COMPARISONS[type(target.operator)]
        result = compare(walk, symbol, left, right, test)
        if not isinstance(result, Const) and symbol in ("==", "!=", "is", "is not"):
            subject, other = (right, left) if isinstance(left, Const) else (left, right)
            verdict = _supposing(walk, Assumption(_subject(subject, other), key_of(other), True))
            return verdict if symbol in ("==", "is") else verdict.negated()
        return truth(walk, result)
    return truth(walk, walk.evaluate(test))


def _subject(subject: Value, other: Value) -> object:
    """Two unknown things may both equal a third, so only constants exclude each other."""
    subject_key = object() if isinstance(subject, Const) else key_of(subject)
    return subject_key if isinstance(other, Const) else (subject_key, other)


def _both(walk: Walker, test: cst.BooleanOperation, *, flip: bool = False) -> Verdict:
    """`a and b`, or with `flip`, `not a and not b`."""
    verdicts = []
    for operand in (test.left, test.right):
        verdict = decide(walk, operand).negated() if flip else decide(walk, operand)
        if verdict.known is False:
            return verdict
        if verdict.known is None:
            verdicts.append(verdict)
    if len(verdicts) < 2:
        return verdicts[0] if verdicts else Verdict(True)
    whole = Assumption(object(), True, True)
    return Verdict(None, (whole, *verdicts[0].if_true, *verdicts[1].if_true), (whole.negated(),))


def truth(walk: Walker, value: Value) -> Verdict:
    if isinstance(value, Const):
        return Verdict(bool(value.value))
    if isinstance(value, Seq) and value.items.exact and value.items.values:
        return Verdict(True)
    if isinstance(value, Map) and value.entries and value.exact:
        return Verdict(True)
    return _supposing(walk, Assumption((key_of(value), "truth"), True, True))


def _supposing(walk: Walker, assumption: Assumption) -> Verdict:
    for earlier in walk.when:
        if earlier.subject == assumption.subject and (
            earlier == assumption or earlier.contradicts(assumption)
        ):
            return Verdict(earlier == assumption)
    return Verdict(None, (assumption,), (assumption.negated(),))


def compare(walk: Walker, symbol: str, left: Value, right: Value, node: cst.CSTNode) -> Value:
    if symbol in ("is", "is not") or (symbol in ("==", "!=") and right is NONE):
        same = None if left is NONE and walk.repeating and _is_best_so_far(node) else _identical(left, right)
        return walk.number() if same is None else Const(same == (symbol in ("is", "==")))
    # One pass stands for all, so a counter's first value decides nothing.
    if is_number(left) and is_number(right) and walk.repeating:
        return walk.number()
    if (
        symbol in ("in", "not in")
        and isinstance(right, Seq | Map)
        and not any(right.parts())
        and walk.repeating
    ):
        return walk.number()
    return fold(symbol, left, right) or walk.semantics.operate(walk, symbol, (left, right), walk.site(node))


def _is_best_so_far(node: cst.CSTNode) -> bool:
    """Such a variable is None only on a loop's first pass."""
    return isinstance(node, cst.Comparison) and "best" in dotted_name(node.left).lower()


def _identical(left: Value, right: Value) -> bool | None:
    if isinstance(left, Const) and isinstance(right, Const):
        return type(left.value) is type(right.value) and bool(left.value == right.value)
    vague = isinstance(left, Either | Number) or (isinstance(left, Data) and left.kind is None)
    if isinstance(right, Const) and not vague:
        return False
    return True if left is right else None
