"""Arithmetic and text operations on constants, and on numbers known up to a factor."""

import operator
import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import spelling_of, with_holes
from mlmistakes_lint.values.kinds import (
    HOLE,
    Const,
    Data,
    Items,
    Map,
    Number,
    Ref,
    Seq,
    Text,
    key_of,
    text_of,
)
from mlmistakes_lint.values.rows import Rows

_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "&": operator.and_,
    "|": operator.or_,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "in": lambda item, text: item in text,
    "not in": lambda item, text: item not in text,
}
_LARGEST = 1e30
_PERCENT_FIELD = re.compile(r"%[-+ #0]*\d*(?:\.\d+)?[a-zA-Z]")
_BRACE_FIELD = re.compile(r"\{([^{}:!]*)([^{}]*)\}")


def is_number(value: Value | None) -> bool:
    return isinstance(value, Const) and type(value.value) in (int, float)


def is_text(value: Value | None) -> bool:
    return isinstance(value, Text) or (isinstance(value, Const) and isinstance(value.value, str))


def text(pattern: str) -> Value:
    if len(pattern) > bounds.TEXT:
        return Text(HOLE)
    return with_holes(pattern) if HOLE in pattern else Const(pattern)


def path(*parts: Value) -> Value:
    joined = PurePosixPath(*[spelling_of(part).replace("\\", "/") for part in parts])
    return text(str(joined)) if HOLE in str(joined) or len(str(joined)) > bounds.TEXT else Const(joined)


def formatted(template: str, args: Sequence[Value], kwargs: dict[str, Value]) -> Value:
    """`str.format`. A field with a format of its own becomes a hole."""
    positions = iter(range(len(template)))

    def fill(field: re.Match[str]) -> str:
        name = field[1] or str(next(positions))
        numbered = name.isdecimal() and len(name) < 4 and int(name) < len(args)
        return HOLE if field[2] else spelling_of(args[int(name)] if numbered else kwargs.get(name))

    return text(_BRACE_FIELD.sub(fill, template))


def fold(symbol: str, left: Value, right: Value) -> Value | None:
    """The result if both operands are Python's own; None leaves it to the semantics."""
    if symbol == "%" and is_text(left):
        values = iter(right.items.values if isinstance(right, Seq) else [right])
        return text(_PERCENT_FIELD.sub(lambda field: _percent(field[0], next(values, None)), text_of(left)))
    if symbol == "/" and (is_text(right) or _is_path(right) or _is_path(left)):
        return path(left, right)
    if isinstance(left, Const) and isinstance(right, Const):
        return _constants(symbol, left.value, right.value)
    if symbol in ("in", "not in") and isinstance(left, Const):
        return _membership(symbol, left, right)
    if isinstance(left, Seq) or isinstance(right, Seq):
        return _sequences(symbol, left, right)
    if symbol == "|" and isinstance(left, Ref) and isinstance(right, Ref):  # As in `str | list`.
        return Seq.of([left, right])
    if symbol == "|" and isinstance(left, Map) and isinstance(right, Map):
        return Map(left.entries | right.entries, left.sites | right.sites)
    if symbol == "+" and isinstance(left, Const | Text) and isinstance(right, Const | Text):
        return text(spelling_of(left) + spelling_of(right))
    if (isinstance(left, Number) or is_number(left)) and (isinstance(right, Number) or is_number(right)):
        return numbers(symbol, left, right)
    return None


def _is_path(value: Value) -> bool:
    return isinstance(value, Const) and isinstance(value.value, PurePosixPath)


def _percent(field: str, value: Value | None) -> str:
    return spelling_of(value) if field in ("%s", "%d", "%i") else HOLE


def _constants(symbol: str, left: Any, right: Any) -> Value:
    unknown = Number(object())
    if symbol == "*" and (isinstance(left, str) or isinstance(right, str)):
        return Text(HOLE)
    try:
        if symbol not in _BINARY or (symbol == "**" and abs(right) > 100):
            return unknown
        result = _BINARY[symbol](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return unknown
    if isinstance(result, str):
        return text(result)
    return Const(result) if isinstance(result, int | float) and abs(result) < _LARGEST else unknown


def _membership(symbol: str, item: Const, container: Value) -> Value | None:
    known = container.constants() if isinstance(container, Seq) else None
    if isinstance(container, Map) and container.exact:
        known = list(container.entries)
    return None if known is None else Const((item.value in known) == (symbol == "in"))


def _sequences(symbol: str, left: Value, right: Value) -> Value | None:
    if isinstance(left, Seq) and isinstance(right, Seq) and "array" not in (left.kind, right.kind):
        exact = left.items.exact and right.items.exact
        if symbol in ("+", "|"):
            values = left.items.values + right.items.values
            return Seq(Items(values, exact).bounded(), left.kind, left.site)
        if symbol == "-":
            removed = {key_of(item) for item in right.items.values}
            values = tuple(item for item in left.items.values if key_of(item) not in removed)
            return Seq(Items(values, exact and right.constants() is not None), left.kind)
    sequence, other = (left, right) if isinstance(left, Seq) else (right, left)
    assert isinstance(sequence, Seq)
    if sequence.kind == "array" and is_number(other):
        pairs = [(item, other) if sequence is left else (other, item) for item in sequence.items.values]
        values = tuple(fold(symbol, *pair) or Number(object()) for pair in pairs)
        return Seq(Items(values, sequence.items.exact), "array", sequence.site)
    pads = sequence.kind == "list" and len(sequence.items.values) == 1
    is_a_count = pads and isinstance(other, Data) and not other.table.rows
    if symbol == "*" and (isinstance(other, Const | Number) or is_a_count):
        return Seq.of(sequence.items.values, exact=False)
    return None


def numbers(symbol: str, left: Value, right: Value) -> Number:
    """Keep `scale * base + offset` where the operation allows it."""
    a, b = _linear(left), _linear(right)
    loop = a.loop or b.loop
    if symbol in ("+", "-"):
        sign = 1 if symbol == "+" else -1
        offset = a.offset + sign * b.offset
        if a.base is None or b.base is None or a.base == b.base:
            base = b.base if a.base is None else a.base
            return Number(base, a.scale + sign * b.scale, offset, loop, a.consecutive or b.consecutive)
        if bool(a.loop) != bool(b.loop):
            # A counter plus an unknown width moves as the counter does.
            base = (symbol, _name(a), _name(b))
            return Number(base, 1, 0, loop, a.consecutive or b.consecutive)
    elif symbol == "*" and (a.base is None or b.base is None):
        factor, other = (a.offset, b) if a.base is None else (b.offset, a)
        if abs(factor * other.scale) < _LARGEST:
            return Number(other.base, other.scale * factor, other.offset * factor, loop)
    elif symbol in ("/", "//") and b.base is None and b.offset:
        return Number(a.base, a.scale / b.offset, a.offset / b.offset, loop)
    if symbol == "*" and (isinstance(a.base, Rows) or isinstance(b.base, Rows)):
        symbol = "share"
    return Number((symbol, _name(a), _name(b)), loop=loop)


def _linear(value: Value) -> Number:
    if isinstance(value, Number):
        return value
    return Number(None, 0, value.value) if isinstance(value, Const) and is_number(value) else Number(value)


def _name(number: Number) -> int:
    """A flat stand-in for an expression, so that long chains of arithmetic do not nest."""
    return hash(key_of(number))
