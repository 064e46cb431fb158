"""Searches for a model's settings: what each one varies, and over which values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const
from mlmistakes_lint.values.moment import Event

if TYPE_CHECKING:
    from mlmistakes_lint.sources.positions.site import Site


@dataclass(eq=False, slots=True)
class Axis:
    """One setting that a search varies."""

    name: str
    """As it is written: `svc__C`."""
    site: Site
    """The grid's entry, or the call that draws the value."""
    values: Sequence[Value] | None = None
    """None unless they are known one by one."""
    bounds: tuple[float, float] | None = None
    """The least and the greatest value, if all are numbers."""
    count: int | None = None
    whole: bool = False
    """All its values are integers."""
    written: Site | None = None
    """The list, range or distribution that gives the values."""
    parameter: str = ""
    """What the model calls it: `C`."""
    model: Estimator | None = None
    """Whose setting it is."""
    drawn: Value | None = None
    """What a trial's call gave to the user's code."""

    @property
    def varies(self) -> bool:
        return self.count != 1 and (self.bounds is None or self.bounds[0] != self.bounds[1])

    @property
    def factor(self) -> float:
        """How many times the least value the greatest is; infinite if that cannot be said."""
        return self.bounds[1] / self.bounds[0] if self.bounds and self.bounds[0] > 0 else math.inf

    def constants(self) -> list[Any]:
        return [value.value for value in self.values or () if isinstance(value, Const)]


@dataclass(eq=False, slots=True)
class Search(Event):
    """A search was set up, whether or not it is ever run."""

    call: Call
    grids: list[list[Axis]] = field(default_factory=list)
    """The spaces that are searched one after the other; most searches have one."""
    estimator: Value | None = None
    """The model or pipeline that is searched; None if the user's code builds one for each trial."""
    searcher: Estimator | None = None
    """The object that runs the search when it is fitted: a `GridSearchCV`, a `RidgeCV`."""
    exhaustive: bool = False
    complete: bool = True
    """False if it may vary settings that the walk could not list."""
    scoring: Value | None = None
    """None for the model's own score."""
    folds: int | None = None

    @property
    def axes(self) -> list[Axis]:
        return [axis for grid in self.grids for axis in grid]

    @property
    def candidates(self) -> int:
        """How many combinations there are, counting an axis of unknown length as one value."""
        return sum(math.prod(axis.count or 1 for axis in grid) for grid in self.grids)
