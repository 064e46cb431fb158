"""Where and when in the walk something happened."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from mlmistakes_lint.values.base import Value

if TYPE_CHECKING:
    from mlmistakes_lint.sources.positions.site import Site

tick = itertools.count().__next__
"""The walk's clock. Only the order of its readings means anything."""


class Assumption(NamedTuple):
    """A branch was entered supposing that `subject == value` is `holds`."""

    subject: Hashable
    value: Hashable
    holds: bool

    def negated(self) -> Assumption:
        return Assumption(self.subject, self.value, not self.holds)

    def contradicts(self, other: Assumption) -> bool:
        if self.subject != other.subject:
            return False
        if self.value == other.value:
            return self.holds != other.holds
        return self.holds and other.holds


@dataclass(eq=False, slots=True)
class Loop:
    site: Site
    over: Value | None
    """What it iterates over; None for `while`."""
    symbolic: bool
    """The body is walked once for all passes, rather than once for each known item."""
    born: int


class Moment(NamedTuple):
    site: Site
    time: int
    when: tuple[Assumption, ...]
    loops: tuple[Loop, ...]
    """Outermost first, including the loops of the callers."""
    callers: tuple[Site, ...]
    """The calls of the user's functions that led here, outermost first."""
    contexts: tuple[Value, ...]
    """The open `with` blocks, and the decorators of the running functions."""


@dataclass(eq=False, slots=True)
class Event:
    """Something that happened. An event that travels with the data it shaped is called a mark."""

    at: Moment

    @property
    def site(self) -> Site:
        return self.at.site

    @property
    def time(self) -> int:
        return self.at.time

    def can_meet(self, other: Event) -> bool:
        """Whether one run of the program can hold both events."""
        return not any(mine.contradicts(theirs) for mine in self.at.when for theirs in other.at.when)
