"""What drives the training of a network: optimisers, schedulers, and the measures that they watch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.networks import Modules
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.tensors import Direction


@dataclass(eq=False, slots=True)
class Optimising(Event):
    """An adaptive optimiser was set up, at a known rate, for what may be a network's weights."""

    optimiser: Value
    name: str
    rate: float
    pretrained: Event | None = None
    """What loaded a pretrained transformer among those weights."""


@dataclass(eq=False, slots=True)
class RateSet(Event):
    """Something other than an optimiser's constructor decides its rate from here on."""

    optimiser: Value | None
    """None if the walk cannot tell which."""


@dataclass(eq=False, slots=True)
class Frozen(Event):
    """Some weights were taken out of training."""


@dataclass(eq=False, slots=True)
class Stepped(Event):
    """An optimiser changed the weights."""

    optimiser: Value
    modules: Modules
    """Empty if the walk cannot tell whose."""


@dataclass(eq=False, slots=True)
class Cleared(Event):
    """Gradients were cleared, or may have been."""

    modules: Modules
    """Empty if the walk cannot tell whose."""


@dataclass(eq=False, slots=True)
class Scheduled(Event):
    """A scheduler moved on by one step."""

    scheduler: Call
    optimiser: Value | None
    sizes: Sequence[Value]
    """The numbers of steps after which it ends, or changes the rate."""
    in_batches: bool = False
    """It was told how many batches an epoch has."""


@dataclass(eq=False, slots=True)
class Monitored(Event):
    """A checkpoint, a stopper or a plateau scheduler watches a measure. The site is its constructor."""

    wanted: Direction
    name: str
    """The measure's name in the log or in the code; empty if it has none."""
    better: Direction | None = None
    """What the value itself, or the library, says of the measure."""


@dataclass(eq=False, slots=True)
class Logged(Event):
    """A measure was given a name by which it can be watched."""

    name: str
    better: Direction | None
