"""Arrays that are made from nothing: ranges, blanks and random numbers."""

import math

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.builtins import make_range
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.row_selection import select_rows
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.libraries.tables import operations
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Data, Items, Names, Number, Seq, marks_in

_PACKAGES = ("numpy", "torch", "tensorflow")


def _numbers(call: Call, values: list[float]) -> Seq:
    return Seq(Items(tuple(Const(round(value, 12)) for value in values)), "array", call.site)


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


@function(f"{package}.{name}" for package in _PACKAGES for name in operations.BLANKS)
def _blank(walk: Walker, call: Call) -> Value:
    return Data.new(call.site, "blank", "array")


@function(f"{package}.{name}" for package in (*_PACKAGES, "random") for name in operations.RANDOM)
def _random(walk: Walker, call: Call) -> Value:
    """Numbers drawn around a statistic stand for that statistic."""
    if marks := marks_in(*call.arguments):
        return Data.summary(marks)
    return Data.new(call.site, "made", "array")


@function("torch.linspace tensorflow.linspace")
def _points(walk: Walker, call: Call) -> Value:
    return Data.new(call.site, "made", "array")


@function("numpy.meshgrid torch.meshgrid")
def _grid(walk: Walker, call: Call) -> Value:
    """The coordinates of made-up points, such as those at which a decision boundary is drawn."""
    points = Data.new(call.site, "made").table
    return Seq.of([Data(points, "array") for _ in call.args], exact=call.complete)


@function("numpy.arange torch.arange")
def _arange(walk: Walker, call: Call) -> Value:
    ends = [call.constant(index) for index in range(len(call.args))]
    if ends and all(map(_is_number, ends)):
        start, stop = (0, ends[0]) if len(ends) == 1 else ends[:2]
        step = call.constant(2, "step", default=1)
        if _is_number(step) and step and (stop - start) / step <= bounds.UNROLLED_PASSES:
            count = math.ceil(round((stop - start) / step, 9))
            return _numbers(call, [start + step * n for n in range(count)])
    if any(type(call.constant(index)) is float for index in range(len(call.args))):
        return _points(walk, call)
    positions = Data.new(call.site, "positions", "index")
    if len(call.args) == 2 or (call.args and isinstance(call.args[0], Number) and call.args[0].scale != 1):
        positions.table = select_rows(walk, positions.table, make_range(walk, call), call.site)
    return positions


@function("numpy.linspace numpy.logspace numpy.geomspace")
def _spaced(walk: Walker, call: Call) -> Value:
    start, stop = call.constant(0, "start"), call.constant(1, "stop")
    count, base = call.constant(2, "num", default=50), call.constant(None, "base", default=10)
    if not all(map(_is_number, (start, stop, count, base))) or not 0 < count <= bounds.ITEMS:
        return Data.new(call.site, "made", "array")
    shares = [n / max(1, count - 1) for n in range(int(count))]
    if call.last_name == "linspace":
        return _numbers(call, [start + (stop - start) * share for share in shares])
    if call.last_name == "logspace" and max(abs(start), abs(stop)) < 30 and 0 < base <= 10:
        start, stop = base**start, base**stop
    elif call.last_name == "logspace" or min(start, stop) <= 0:
        return Data.new(call.site, "made", "array")
    return Seq(Items(tuple(Const(start * (stop / start) ** share) for share in shares)), "array", call.site)


@function("numpy.array numpy.asarray")
def _array(walk: Walker, call: Call) -> Value | None:
    content = call.arg(0, "object", "a")
    if isinstance(content, Seq) and content.items.values and content.constants() is not None:
        return Seq(content.items, "array", content.site)
    return content if isinstance(content, Names) else None
