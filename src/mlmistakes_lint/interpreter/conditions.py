"""Decides a test, or says what a branch on it must assume."""

from collections.abc import Callable, Hashable, Sequence

import libcst as cst

from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.carried import may_be_stale
from mlmistakes_lint.interpreter.folding import fold
from mlmistakes_lint.interpreter.objects import Bound, Class, Function, Instance, Module
from mlmistakes_lint.interpreter.walker import Verdict, Walker
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import Default, undecided
from mlmistakes_lint.values.kinds import HOLE, NONE, Const, Data, Either, Map, Number, Ref, Seq, Text, key_of
from mlmistakes_lint.values.paths import Assumption, Compared, any_of, negation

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
FALSY: frozenset[Hashable] = frozenset([None, 0, "", ()])
_PLAIN_TYPES = frozenset(f"builtins.{name}" for name in "int float str bytes list tuple set dict".split())
_NEGATIONS = {"!=": "==", "is not": "is", "not in": "in", ">=": "<", "<=": ">"}


def decide(walk: Walker, test: cst.BaseExpression) -> Verdict:
    if type(test) is cst.UnaryOperation and type(test.operator) is cst.Not:
        return decide(walk, test.expression).negated()
    if type(test) is cst.BooleanOperation:
        left, right = (lambda: decide(walk, test.left)), (lambda: decide(walk, test.right))
        return both(walk, left, right) if type(test.operator) is cst.And else either(walk, left, right)
    value = walk.evaluate(test)
    return truth(walk, walk.number() if may_be_stale(walk, test, value) else value)


def both(walk: Walker, first: Callable[[], Verdict], second: Callable[[], Verdict]) -> Verdict:
    """`first and second`."""
    left = first()
    if left.known is not None:
        return second() if left.known else left
    with walk.supposing(left.if_true):
        right = second()
    if right.known is not None:
        return left if right.known else right
    guard = left.if_true + right.if_true
    return Verdict(None, guard, any_of([left.if_false, right.if_false]))


def either(walk: Walker, first: Callable[[], Verdict], second: Callable[[], Verdict]) -> Verdict:
    """`first or second`."""
    return both(walk, lambda: first().negated(), lambda: second().negated()).negated()


def truth(walk: Walker, value: Value) -> Verdict:
    """Whether a value is true."""
    value = undecided(value)
    if isinstance(value, Const):
        return Verdict(bool(value.value))
    if verdict := walk.verdicts.get(value):
        return _in_the_light_of(walk, verdict)
    if isinstance(value, Either):
        return _by_option(walk, value, lambda option: truth(walk, option))
    if isinstance(value, Seq | Map):
        exact = value.items.exact if isinstance(value, Seq) else value.exact
        if exact and (any(value.parts()) or not walk.may_grow(value)):
            return Verdict(any(value.parts()))
    if isinstance(value, Thing | Function | Class | Bound | Module) or _is_plain_instance(value):
        return Verdict(True)
    if isinstance(value, Text) and value.pattern.strip(HOLE):
        return Verdict(True)
    return supposing(walk, Assumption(key_of(value), FALSY, False))


def _is_plain_instance(value: Value) -> bool:
    return isinstance(value, Instance) and not (value.cls.find("__len__") or value.cls.find("__bool__"))


def supposing(walk: Walker, assumption: Assumption) -> Verdict:
    """A test that passes just if the assumption holds."""
    return _in_the_light_of(walk, Verdict(None, (assumption,), (assumption.negated(),)))


def _in_the_light_of(walk: Walker, verdict: Verdict) -> Verdict:
    if walk.when and not walk.known.allows(verdict.if_true):
        return Verdict(False)
    return Verdict(True) if walk.when and not walk.known.allows(verdict.if_false) else verdict


def _by_option(walk: Walker, value: Either, judge: Callable[[Value], Verdict]) -> Verdict:
    """A test of something that differs from path to path says which of those paths was taken."""
    verdicts = [(guard, judge(walk.force(option))) for guard, option in walk.options(value)]
    passing = [guard + each.if_true for guard, each in verdicts if each.known is not False]
    failing = [guard + each.if_false for guard, each in verdicts if each.known is not True]
    if not (passing and failing):
        return Verdict(bool(passing))
    if_true = (*any_of(passing), *[negation(g) for g, each in verdicts if g and each.known is False])
    if_false = (*any_of(failing), *[negation(g) for g, each in verdicts if g and each.known is True])
    return Verdict(None, tuple(dict.fromkeys(if_true)), tuple(dict.fromkeys(if_false)))


def as_value(walk: Walker, verdict: Verdict) -> Value:
    """The outcome of a test, as a flag that remembers what it stands for."""
    if verdict.known is not None:
        return Const(verdict.known)
    flag = walk.number()
    walk.verdicts[flag] = verdict
    return flag


def compare(walk: Walker, symbol: str, left: Value, right: Value, node: cst.CSTNode) -> Value:
    """The result of a comparison. It may be a mask, if an operand is a table or is unknown."""
    verdict = comparison(walk, symbol, left, right)
    by_identity = symbol in ("is", "is not", "in", "not in") or right is NONE
    plain = not any(isinstance(each, Data) for value in (left, right) for each in (value, *_options(value)))
    if verdict.known is not None and (by_identity or plain or _is_an_object(left)):
        return Const(verdict.known)
    of_settings = all(isinstance(each, Const | Seq | Map) for each in (left, right))
    if symbol in ("is", "is not") or right is NONE or (of_settings and Default in (type(left), type(right))):
        return as_value(walk, verdict)
    result = walk.operate(symbol, (left, right), walk.site(node))
    if verdict.known is None and not isinstance(result, Const):
        walk.verdicts[result] = verdict
    return result


def _options(value: Value) -> Sequence[Value]:
    return value.options if isinstance(value, Either) else ()


def comparison(walk: Walker, symbol: str, left: Value, right: Value) -> Verdict:
    """Whether a comparison holds, taking both operands for single values."""
    left, right = undecided(left), undecided(right)
    if symbol in _NEGATIONS:
        return comparison(walk, _NEGATIONS[symbol], left, right).negated()
    if isinstance(left, Either):
        return _by_option(walk, left, lambda option: comparison(walk, symbol, option, right))
    if isinstance(right, Either):
        return _by_option(walk, right, lambda option: comparison(walk, symbol, left, option))
    if symbol == "in":
        return _membership(walk, left, right)
    if symbol in ("is", "==") and _is_an_object(left) and isinstance(right, Const):
        return Verdict(False)
    if symbol in ("is", "==") and type(left) is Class and type(right) is Class and left.name != right.name:
        return Verdict(False)
    if symbol in ("is", "==") and isinstance(right, Ref):
        if _is_plain_type(left) and _is_plain_type(right):
            return Verdict(key_of(left) == key_of(right))
        if not isinstance(left, Const | Ref):  # Two constants of a library are taken to differ.
            return _among(walk, left, [key_of(right)])
    if symbol == "is" or (symbol == "==" and right is NONE):
        if (same := _identical(left, right)) is not None:
            return Verdict(same)
    elif isinstance(result := fold(symbol, left, right), Const):
        return Verdict(bool(result.value))
    if symbol == ">":
        symbol, left, right = "<", right, left
    subject, other = (right, left) if isinstance(left, Const) else (left, right)
    if symbol != "<" and isinstance(other, Const) and not isinstance(subject, Const):
        return _among(walk, subject, [other.value])
    return supposing(walk, Assumption(Compared(symbol, key_of(left), key_of(right))))


def _is_an_object(value: Value) -> bool:
    """It equals no constant."""
    return isinstance(value, Thing | Function | Class) or (
        isinstance(value, Data) and value.constructed and value.unknown
    )


def _among(walk: Walker, subject: Value, values: Sequence[Hashable]) -> Verdict:
    if subject in walk.verdicts and len(values) == 1 and isinstance(values[0], bool):
        return truth(walk, subject) if values[0] else truth(walk, subject).negated()
    return supposing(walk, Assumption(key_of(subject), frozenset(values)))


def _membership(walk: Walker, item: Value, container: Value) -> Verdict:
    if isinstance(container, Seq | Map) and walk.may_grow(container) and not any(container.parts()):
        return supposing(walk, Assumption(object()))
    if isinstance(result := fold("in", item, container), Const):
        return Verdict(bool(result.value))
    known = container.constants() if isinstance(container, Seq) else None
    if isinstance(container, Map) and container.exact:
        known = list(container.entries)
    if known is not None:
        return _among(walk, item, known) if known and not _is_an_object(item) else Verdict(False)
    # What a table or a list holds may change, and with it the answer.
    state = container.table.columns.dropped if isinstance(container, Data) else len(list(container.parts()))
    place = key_of(container) if isinstance(container, Ref) else container
    return supposing(walk, Assumption(Compared("in", key_of(item), (place, state))))


def _identical(left: Value, right: Value) -> bool | None:
    if isinstance(left, Const) and isinstance(right, Const):
        return type(left.value) is type(right.value) and bool(left.value == right.value)
    vague = isinstance(left, Number | Ref) or (isinstance(left, Data) and left.unknown)
    if isinstance(right, Const) and not vague:
        return False if right.value is None or not isinstance(left, Data) else None
    return True if left is right else None


def is_instance(walk: Walker, value: Value, classes: Value) -> Verdict:
    """What `isinstance(value, classes)` gives."""
    if isinstance(value, Either):
        return _by_option(walk, value, lambda option: is_instance(walk, option, classes))
    wanted = list(classes.parts()) if isinstance(classes, Seq) else [classes]
    answers = {_is_of(walk, value, each) for each in wanted}
    if True in answers or None not in answers:
        return Verdict(True in answers)
    names = frozenset(each.name if isinstance(each, Ref) else each for each in wanted)
    if all(map(_is_plain_type, wanted)):
        return supposing(walk, Assumption(Compared("isinstance", key_of(value), None), names))
    return supposing(walk, Assumption(Compared("isinstance", key_of(value), names)))


def _is_plain_type(value: Value) -> bool:
    """One of Python's own types, of which nothing is two at once."""
    return isinstance(value, Ref) and value.name in _PLAIN_TYPES


def _is_of(walk: Walker, value: Value, cls: Value) -> bool | None:
    if isinstance(cls, Class):
        if isinstance(value, Instance):
            return cls in value.cls.lineage()
        if isinstance(value, Data) and value.kind == "frame" and value.table.made_of("file"):
            own = all(base.name == "builtins.object" for base in cls.foreign_bases())
            return False if own and not value.table.rows.doubts() else None
        return False if isinstance(value, Const | Text | Seq | Thing | Function) else None
    if not isinstance(cls, Ref):
        return None
    name = cls.name.removeprefix("builtins.")
    if name == "object":
        return True
    if isinstance(value, Instance) and any(base.name == cls.name for base in value.cls.foreign_bases()):
        return True
    if name == cls.name:
        if isinstance(value, Const) and value.value is None:
            return False
        return walk.semantics.is_instance(value, cls.name)
    if isinstance(value, Const):
        kinds = {each.__name__ for each in type(value.value).__mro__}
        return name in kinds if type(value.value).__module__ == "builtins" else False
    if isinstance(value, Map):
        return name == "dict"
    if isinstance(value, Data) and value.constructed and name in ("int", "float", "bool", "str"):
        return False
    if isinstance(value, Seq):
        return None if name in ("list", "tuple", "set", "frozenset", "range") else False
    if (
        isinstance(value, Data)
        and value.kind
        and value.table.grain == "rows"
        and not value.table.made_of("opaque")
    ):
        return None if name in ("list", "tuple") and value.kind == "array" else False
    return False if isinstance(value, Thing | Function | Instance) else None
