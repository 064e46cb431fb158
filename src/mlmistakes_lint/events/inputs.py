"""What was done to examples on their way to a model: how they were served, scaled, augmented and numbered."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Role

Divider = Literal["library", "layer", "setting", "operator"]
"""What divides pixels, from the least explicit to the most: a network or a conversion by itself, a layer
that is there for it, an argument such as `rescale`, the code's own arithmetic."""


@dataclass(eq=False, slots=True)
class Served(Event):
    """A dataset object was made. The rows that it serves carry this mark."""

    state: Hashable = None
    """What a user's class holds that may pick rows in ways that no cut describes."""


@dataclass(eq=False, slots=True)
class Drawn(Event):
    """A loader was made that goes through the whole of a dataset."""

    dataset: Value
    written: Site
    """The argument that gives the dataset."""
    origin: Site | None
    """The call that made the dataset, if nothing describes it and nothing has changed it."""
    unread: tuple[str, ...] = ()
    """The code of the `**` arguments whose contents are not known."""


@dataclass(eq=False, slots=True)
class Presented(Event):
    """One dataset or loader was said to be for something. What it serves carries this mark, and other
    loaders of the same rows do not."""

    role: Role


@dataclass(eq=False, slots=True)
class Rescaled(Event):
    """Pixels were divided by their greatest value. It stays in their `form` until they change otherwise."""

    by: Divider
    earlier: Rescaled | None = None
    """The division that they had been through already."""
    of_pixels: bool = True
    """False after arithmetic, whose result may be on any scale."""


@dataclass(eq=False, slots=True)
class Augmented(Event):
    """Rows are changed at random whenever they are read. The site is where that was attached to them."""

    step: Event
    """What made the random step."""
    views: bool = False
    """Each row is given in several versions."""


@dataclass(eq=False, slots=True)
class Listed(Event):
    """The members of a set were put in the order of their hashes. Ids that come of it carry this mark."""

    made: Site
    """Where the set was made."""
    of_text: bool | None
    """Whether its members are strings, if that is known."""
    numbered: Site | None = None
    """Where each member was given its position as an id."""
    fixed: bool = False
    """The order was then sorted, or written down."""
