"""The sides of hand-made splits (slices and comparisons), and when two of them share no row."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import NamedTuple

NULL = ("null",)
"""Stands for a missing value, in a test or in a constant column."""


class Bound(NamedTuple):
    """The position `scale * base + offset`; `base` is None for a plain number."""

    base: Hashable
    scale: float
    offset: float

    def minus(self, other: Bound) -> float | None:
        """A number with the sign of the difference, if that is known."""
        if self.base != other.base or self._from_end != other._from_end:
            return None
        if self.base is None:
            return self.offset - other.offset
        # A small step back from a computed position is the look-back of a window, not an overlap.
        return round(self.scale - other.scale, 6)

    @property
    def is_share(self) -> bool:
        """It is a fraction of a table's length."""
        computed = isinstance(self.base, tuple) and self.base[:1] == ("share",)
        return computed or (self.base is not None and 0 < abs(self.scale) < 1)

    @property
    def _from_end(self) -> bool:
        return (self.offset if self.base is None else self.scale) < 0


class Interval(NamedTuple):
    """The side of a slice; None is an open end."""

    start: Bound | None
    stop: Bound | None

    def ends_before(self, other: Interval) -> bool:
        if self.stop is None or other.start is None:
            return False
        gap = other.start.minus(self.stop)
        if gap is None:
            return self.start is None or other.stop is None
        return gap >= 0

    def overlaps(self, other: Interval) -> bool:
        """Whether the two certainly share rows."""
        return _before(self.start, other.stop) and _before(other.start, self.stop)

    def contains(self, other: Interval) -> bool:
        return (self.start is None or _at_most(self.start, other.start)) and (
            self.stop is None or _at_most(other.stop, self.stop)
        )


def _before(start: Bound | None, stop: Bound | None) -> bool:
    return start is None or stop is None or (stop.minus(start) or 0) > 0


def _at_most(low: Bound | None, high: Bound | None) -> bool:
    gap = high.minus(low) if low is not None and high is not None else None
    return gap is not None and gap >= 0


_OPPOSITE = {
    "<": ">=",
    ">=": "<",
    ">": "<=",
    "<=": ">",
    "==": "!=",
    "!=": "==",
    "in": "not in",
    "not in": "in",
}


class Test(NamedTuple):
    """The side of a comparison with a column."""

    operator: str
    operand: Hashable

    def negated(self) -> Test:
        return Test(_OPPOSITE[self.operator], self.operand)

    @property
    def members(self) -> frozenset[Hashable] | None:
        """The values that it lets through, if they are written out."""
        listed = {"in": self.operand, "==": (self.operand,)}.get(self.operator)
        written = isinstance(listed, tuple) and all(isinstance(each, str | int | float) for each in listed)
        return frozenset(listed) if written and isinstance(listed, tuple) else None

    def excludes(self, other: Test) -> bool:
        if self.operator in ("!=", "not in") or other.operator in ("!=", "not in"):
            return self == other.negated()
        mine, theirs = self.members, other.members
        if mine is not None and theirs is not None:
            return mine.isdisjoint(theirs)
        if self.operator[0] == other.operator[0]:
            return self.operator in ("==", "in") and self.operand != other.operand
        low, high = (self, other) if self.operator[0] == "<" or other.operator[0] == ">" else (other, self)
        if isinstance(low.operand, int | float) and isinstance(high.operand, int | float):
            return low.operand <= high.operand
        if _is_date(low.operand) and _is_date(high.operand):
            return str(low.operand) <= str(high.operand)
        return True


def _is_date(operand: Hashable) -> bool:
    """Written year first, so that it sorts as text."""
    return isinstance(operand, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", operand) is not None


def sides_disjoint(first: Hashable, second: Hashable) -> bool:
    if isinstance(first, Interval) and isinstance(second, Interval):
        return first != second and (first.ends_before(second) or second.ends_before(first))
    if isinstance(first, Test) and isinstance(second, Test):
        return first.excludes(second)
    return first != second


def rests_on_lists(first: Hashable, second: Hashable) -> bool:
    """Whether two sides are apart only if two lists, which are not both written out, share no value."""
    tests = [each for each in (first, second) if isinstance(each, Test) and each.operator in ("in", "==")]
    return len(tests) == 2 and any(each.operator == "in" and each.members is None for each in tests)
