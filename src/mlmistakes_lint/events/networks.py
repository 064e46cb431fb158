"""What neural networks did: their passes, their modes and weights, and what their losses were given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Fit, Prediction, Thing
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.paths import Versions
from mlmistakes_lint.values.tensors import Tensor

Scale = Literal["logits", "unbounded values", "probabilities", "log-probabilities"]
Modules = frozenset[Value]
"""A network and all of its parts."""


@dataclass(eq=False)
class Weights(Thing):
    """A network's parameters or its state, or any one tensor of them. `made` is the call that took them."""

    modules: Modules = frozenset()
    fits: Versions[Fit] = field(default_factory=Versions)
    """The training that they had had by then."""
    live: bool = True
    """They are the network's own tensors, which further training changes."""
    chosen: bool = False
    """A loop takes them only on the passes on which some comparison comes out right."""

    def are_of(self, network: Value) -> bool:
        """Whether they are its tensors as they now stand, so that loading them changes nothing."""
        return self.live and network in self.modules


@dataclass(eq=False, slots=True)
class Forward(Event):
    """The user's code called a whole network."""

    network: Value
    prediction: Prediction
    noisy: Sequence[Call]
    """What made each dropout or batch norm that certainly ran in training mode, and shaped the output."""
    gradients: bool
    """False under `no_grad` or `inference_mode`."""
    training: bool | None = None
    """The network's mode, if that is known."""
    switchable: Sequence[Call] = ()
    """Like `noisy`, in whichever mode they ran."""
    unswitched: Sequence[Call] = ()
    """The dropouts that shaped the output, and that no mode reaches."""
    repeated: bool = False
    """The innermost loop gives it the same input on each pass."""


@dataclass(eq=False, slots=True)
class Backward(Event):
    """Gradients were taken."""

    predictions: Sequence[Prediction]
    """All that the loss was computed from, a teacher's too."""


@dataclass(eq=False, slots=True)
class Built(Event):
    """A network of the user's own class was made, or any network was copied."""

    network: Value


@dataclass(eq=False, slots=True)
class Switched(Event):
    """Networks were put in a mode, or may have been."""

    modules: Modules
    """Empty if the walk cannot tell which."""
    training: bool | None


@dataclass(eq=False, slots=True)
class Restored(Event):
    """Weights were loaded or drawn anew, or may have been."""

    modules: Modules
    """Empty if the walk cannot tell whose."""
    loaded: bool = False
    given: Value | None = None


@dataclass(eq=False, slots=True)
class Handed(Event):
    """Code that the walk did not follow was given networks, optimisers or loaders."""

    values: frozenset[Value]


@dataclass(eq=False, slots=True)
class Kept(Event):
    """A module's constructor put a plain list or dict in an attribute."""

    module: Value
    name: str
    container: Value
    layers: Sequence[Value] = ()
    """The layers with weights that the constructor made, and that no other attribute held when it ended."""
    hides: bool = False
    """It is written as a list of one item, which is how a module is kept apart on purpose."""


@dataclass(eq=False, slots=True)
class LossInput(Event):
    """A loss that needs its input on one scale got an output whose scale is known."""

    loss: Call
    """What made the loss, or the call that names it."""
    expected: Scale
    given: Scale
    source: Event
    """The activation or the last layer."""
    tensor: Tensor

    @property
    def binary(self) -> bool:
        """The loss judges each output by itself."""
        return any(word in self.loss.last_name.lower() for word in ("bce", "binary", "sigmoid"))


@dataclass(eq=False, slots=True)
class Paired(Event):
    """A loss compared an output with its targets element by element, broadcasting them if need be."""

    output: Tensor
    target: Tensor


@dataclass(eq=False, slots=True)
class AlongAxis(Event):
    """A softmax or an argmax ran along one axis of a layer's output."""

    operation: Literal["softmax", "argmax"]
    axis: int
    tensor: Tensor
    predicted: bool = False
    """It is what a whole network gave."""


@dataclass(eq=False, slots=True)
class Compiled(Event):
    """A Keras network was given a loss and metrics, here by their plain names in lower case."""

    loss: str
    metrics: Sequence[str]
    output: Tensor


@dataclass(eq=False, slots=True)
class BackendChosen(Event):
    """The program told Keras which library to compute with."""

    name: str


@dataclass(eq=False, slots=True)
class Padded(Event):
    """A tokenizer was given its pad token."""

    tokenizer: Value
    with_end: bool
    """It is the token that ends a text."""
