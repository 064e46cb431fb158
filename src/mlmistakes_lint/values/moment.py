"""Where and when in the walk something happened."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.paths import Guard, possible

tick = itertools.count().__next__
"""The walk's clock. Only the order of its readings means anything."""


@dataclass(eq=False, slots=True)
class Loop:
    site: Site
    over: Value | None
    """What it iterates over; None for `while`."""
    symbolic: bool
    """The body is walked once for all passes, rather than once for each known item."""
    born: int
    when: Guard = ()
    """What was assumed before it began."""


class Caller(Site):
    """A call of one of the user's functions, with what it was given apart from its own object."""

    __slots__ = ("arguments", "members", "name")

    def __init__(
        self, site: Site, arguments: tuple[Value, ...], name: str, members: Callable[[], set[str]] | None
    ) -> None:
        super().__init__(site.block, site.node)
        self.arguments = arguments
        self.name = name
        self.members = members
        """If it calls a method of an object, this gives the names that the object's class defines."""


class Moment(NamedTuple):
    site: Site
    time: int
    when: Guard
    loops: tuple[Loop, ...]
    """Outermost first, including the loops of the callers."""
    callers: tuple[Site, ...]
    """The calls of the user's functions that led here, outermost first."""
    contexts: tuple[Value, ...]
    """The open `with` blocks, and the decorators of the running functions."""
    basis: Basis = ()
    """What is guessed in saying that this happened, as when an unknown object is taken for a model."""

    def assuming(self, *guesses: Guess) -> Moment:
        return self._replace(basis=(*self.basis, *guesses))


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
        return possible(self.at.when, other.at.when)

    def branched_since(self, other: Event) -> bool:
        """Whether this happened under some condition that the other did not."""
        return not set(self.at.when) <= set(other.at.when)
