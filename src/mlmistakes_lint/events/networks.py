"""What neural networks did: their passes, and what their losses were given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Prediction
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.moment import Event

Scale = Literal["logits", "probabilities", "log-probabilities"]


@dataclass(eq=False, slots=True)
class Forward(Event):
    """The user's code called a whole network."""

    network: Value
    prediction: Prediction
    noisy: Sequence[Call]
    """What made each dropout or batch norm that certainly ran in training mode."""
    gradients: bool
    """False under `no_grad` or `inference_mode`."""


@dataclass(eq=False, slots=True)
class Backward(Event):
    """Gradients were taken."""

    predictions: Sequence[Prediction]
    """All that the loss was computed from, a teacher's too."""


@dataclass(eq=False, slots=True)
class LossInput(Event):
    """A loss that needs its input on one scale got an output whose scale is known."""

    loss: Call
    """What made the loss, or the call that names it."""
    expected: Scale
    given: Scale
    source: Event
    """The activation or the last layer."""
