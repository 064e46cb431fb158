"""The conditions under which a path through the program is taken, and which of them can hold together."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_LARGEST = 24
"""A condition of more parts than this is not looked into, and is known again only as a whole."""
_TRUE: frozenset[Hashable] = frozenset([True])


class Assumption(NamedTuple):
    """`subject` is one of `values` or, unless it `holds`, none of them."""

    subject: Hashable
    values: frozenset[Hashable] = _TRUE
    holds: bool = True

    @property
    def symbols(self) -> frozenset[str]:
        """Those of the comparisons that it is about."""
        if isinstance(self.subject, AllOf):
            return self.subject.symbols
        return frozenset([self.subject.symbol] if isinstance(self.subject, Compared) else [])

    def negated(self) -> Assumption:
        return Assumption(self.subject, self.values, not self.holds)


Guard = tuple[Assumption, ...]
"""Assumptions that all hold."""


class Compared(NamedTuple):
    """The subject of an assumption about two values, of which neither lists what the other may be."""

    symbol: str
    left: Hashable
    right: Hashable


class _Limit(NamedTuple):
    """An unknown number lies below a place, or else above it. No number lies on a place: that of `(3, 0)`
    is just below 3, and that of `(3, 1)` just above."""

    number: Hashable
    place: tuple[float, int]
    below: bool

    @staticmethod
    def of(subject: Compared, holds: bool) -> _Limit | None:
        """What a `<` shows, if one of its sides is known."""
        if isinstance(subject.right, int | float):
            return _Limit(subject.left, (subject.right, 0), holds)
        return (
            _Limit(subject.right, (subject.left, 1), not holds)
            if isinstance(subject.left, int | float)
            else None
        )

    def admits(self, value: Hashable) -> bool:
        return isinstance(value, int | float) and ((value, 0.5) < self.place) == self.below

    def excludes(self, other: _Limit) -> bool:
        upper, lower = (self, other) if self.below else (other, self)
        return self.below != other.below and upper.place <= lower.place


class AllOf(frozenset[Assumption]):
    """The subject of an assumption about several others: whether they all hold."""

    @cached_property
    def size(self) -> int:
        """How many plain assumptions it is made of."""
        return sum(each.subject.size if type(each.subject) is AllOf else 1 for each in self)

    @cached_property
    def symbols(self) -> frozenset[str]:
        """Those of the comparisons in it. Kept, since its parts are shared and may be nested deeply."""
        return frozenset[str]().union(*[each.symbols for each in self])


class Versions(tuple[tuple[Guard, T], ...]):
    """What a field holds on each path, with the guard of that path."""

    __slots__ = ()

    @staticmethod
    def of(item: T) -> Versions[T]:
        return Versions([((), item)])

    def within(self, when: Guard) -> Versions[T]:
        """Those that a path under these assumptions can have."""
        known = Knowledge(when) if any(guard for guard, _ in self) else None
        return Versions(each for each in self if known is None or known.allows(each[0]))

    @property
    def only(self) -> T | None:
        return self[0][1] if len(self) == 1 else None


class Restated:
    """The subject of assumptions that only say again which of some other guards holds."""


def cases(count: int, kind: type = object) -> list[Guard]:
    """Guards that exclude each other, for a choice whose condition is not known."""
    subject = kind()
    return [(Assumption(subject, frozenset([number])),) for number in range(count)]


def exclusive(guards: Sequence[Guard]) -> tuple[Guard, ...]:
    """Guards of which only one holds, with that made plain where they are too tangled to show it."""
    plain = [{each.subject for each in guard if type(each.subject) is not AllOf} for guard in guards]
    tangled = any(type(each.subject) is AllOf for guard in guards for each in guard)
    if not tangled or any(_tells_apart(subject, guards) for subject in set.intersection(*plain)):
        return tuple(guards)
    return tuple(guard + case for guard, case in zip(guards, cases(len(guards), Restated), strict=True))


def _tells_apart(subject: Hashable, guards: Sequence[Guard]) -> bool:
    return len({frozenset(each for each in guard if each.subject == subject) for guard in guards}) == len(
        guards
    )


def negation(guard: Guard) -> Assumption:
    """That not all of a guard holds."""
    return guard[0].negated() if len(guard) == 1 else Assumption(AllOf(guard), holds=False)


def any_of(guards: Sequence[Guard]) -> Guard:
    """That at least one of the guards holds."""
    if len(guards) == 1:
        return guards[0]
    shared = set(guards[0]).intersection(*guards[1:])
    common = tuple(filter(shared.__contains__, guards[0]))
    rests = [tuple(filterfalse(shared.__contains__, guard)) for guard in guards] if shared else guards
    if not all(rests):
        return common
    first = rests[0][0]
    if all(len(rest) == 1 and rest[0].subject == first.subject for rest in rests):
        allowed = frozenset[Hashable]().union(*[rest[0].values for rest in rests if rest[0].holds])
        barred = [rest[0].values for rest in rests if not rest[0].holds]
        if not barred:
            return (*common, Assumption(first.subject, allowed))
        never = frozenset.intersection(*barred) - allowed
        return (*common, Assumption(first.subject, never, False)) if never else common
    return (*common, negation(tuple(map(negation, rests))))


def possible(*guards: Guard) -> bool:
    """Whether one path can satisfy all the guards, as far as that is plain."""
    given = {guard: None for guard in guards if guard}
    return len(given) < 2 or Knowledge(each for guard in given for each in guard).consistent


class Knowledge:
    """What some assumptions say about each subject."""

    __slots__ = ("_about", "_allowed", "_denied", "_limits", "_wholes", "consistent")

    def __init__(self, assumptions: Iterable[Assumption], before: Knowledge | None = None) -> None:
        """`before` must be consistent, and is what is known without them."""
        self._about: dict[Hashable, tuple[frozenset[Hashable], bool]] = before._about.copy() if before else {}
        self._denied: list[AllOf] = before._denied.copy() if before else []
        self._limits: dict[Hashable, tuple[_Limit, ...]] = before._limits.copy() if before else {}
        self._allowed: dict[Guard, bool] = {}
        self._wholes: dict[AllOf, bool | None] = {}
        self.consistent = all(map(self._learn, assumptions)) and self._settle()

    def _learn(self, assumption: Assumption) -> bool:
        subject, values, holds = assumption
        if type(subject) is Compared:
            if subject.symbol == "<" and (limit := _Limit.of(subject, holds)):
                if self._excludes(limit):
                    return False
                self._limits[limit.number] = (*self._limits.get(limit.number, ()), limit)
        elif holds and self._limits and self._are_out_of_range(subject, values):
            return False
        if old := self._about.get(subject):
            if holds:
                values = values & old[0] if old[1] else values - old[0]
            else:
                values, holds = (old[0] - values, True) if old[1] else (old[0] | values, False)
        self._about[subject] = values, holds
        self._wholes.clear()
        if type(subject) is AllOf and not old:
            if holds:
                return all(map(self._learn, subject))
            if subject.size <= _LARGEST:
                self._denied.append(subject)
        return bool(values) or not holds

    def _are_out_of_range(self, number: Hashable, values: frozenset[Hashable]) -> bool:
        """Whether all these contradict how large a number is known to be."""
        return number in self._limits and any(
            not any(map(each.admits, values)) for each in self._limits[number]
        )

    def _excludes(self, limit: _Limit | None) -> bool:
        if limit is None:
            return False
        listed, among = self._about.get(limit.number, (_TRUE, False))
        others = self._limits.get(limit.number, ())
        return (among and not any(map(limit.admits, listed))) or any(map(limit.excludes, others))

    def _settle(self) -> bool:
        """Where all but one of some assumptions hold, and not all do, that one fails."""
        for denied in self._denied:
            open_parts = [part for part in denied if self.says(part) is not True]
            if not open_parts or (len(open_parts) == 1 and not self._learn(open_parts[0].negated())):
                return False
        return True

    def says(self, assumption: Assumption) -> bool | None:
        """Whether the assumption is known to hold; None if it may go either way."""
        subject, values, holds = assumption
        if type(subject) is Compared:
            if subject.symbol == "<" and self._excludes(_Limit.of(subject, holds)):
                return False
        elif holds and self._limits and self._are_out_of_range(subject, values):
            return False
        inside: bool | None = None
        if known := self._about.get(subject):
            if known[1]:
                inside = True if known[0] <= values else False if known[0].isdisjoint(values) else None
            elif values <= known[0]:
                inside = False
        elif type(subject) is AllOf and subject.size <= _LARGEST:
            if subject not in self._wholes:
                self._wholes[subject] = self._all_hold(subject)
            inside = self._wholes[subject]
        return None if inside is None else inside == holds

    def _all_hold(self, assumptions: Iterable[Assumption]) -> bool | None:
        all_hold: bool | None = True
        for each in assumptions:
            if (said := self.says(each)) is False:
                return False
            all_hold = said and all_hold
        return all_hold

    def allows(self, guard: Guard) -> bool:
        allowed = self._allowed.get(guard)
        if allowed is None:
            allowed = self._allowed[guard] = False not in map(self.says, guard)
        return allowed
