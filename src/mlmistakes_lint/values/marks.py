"""Events that travel with the data that they shaped."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from mlmistakes_lint.values.columns import Origin
from mlmistakes_lint.values.moment import Event, Moment
from mlmistakes_lint.values.rows import Dataset, Rows

BY_DATE = "indexed by date"
"""Why rows are `Ordered` whose index is made of dates."""

Adjustment = Literal["fills", "scales", "encodes", "shifts"]
"""`shifts`: the least or the greatest value was taken off, which only moves the origin."""


@dataclass(eq=False, slots=True)
class Statistic(Event):
    """A mean, median, count... of rows, or of each group of them."""

    name: str
    rows: Rows
    by: tuple[Hashable, ...] = ()
    """The grouping columns; None stands for one whose name is unknown."""
    of_columns: bool = False
    """It is surely taken down the columns of a table, and not within one picture or signal."""


@dataclass(eq=False, slots=True)
class Adjusted(Event):
    """A statistic changed the values of rows."""

    statistic: Statistic
    how: Adjustment


@dataclass(eq=False, slots=True)
class Assigned(Event):
    """A column was computed and given a name."""

    name: Hashable
    inputs: frozenset[Origin]


@dataclass(eq=False, slots=True)
class Windowed(Event):
    """Each value was computed from neighbouring rows."""

    how: str
    ahead: bool
    """Later rows are among them."""
    fills: bool = False
    """Only missing values were."""


@dataclass(eq=False, slots=True)
class Ordered(Event):
    """The code treats these rows as a series in time."""

    why: str
    rows: Rows
    in_order: bool = False
    """This step put or found them in time order."""


@dataclass(eq=False, slots=True)
class Gathered(Event):
    """A loop over subjects, patients or the like added several rows for each. The site is the loop."""

    entity: str


@dataclass(eq=False, slots=True)
class Reordered(Event):
    """A shuffle or a sort. Equal keys give equal orders to tables of equal length."""

    key: Hashable
    random: bool
    direction: int = 0
    """1 if it put the oldest row first, -1 if the newest; 0 if it is not by time."""
    moved: tuple[Dataset, ...] = ()
    """What the shuffle itself was given. Other rows get its order from row numbers."""

    def reversed(self, at: Moment) -> Reordered:
        return Reordered(at, ("reversed", self.key), self.random, -self.direction)


@dataclass(eq=False, slots=True)
class Reshuffled(Reordered):
    """A shuffle that is done anew for each pass over the rows."""

    drawn: bool = False
    """It is that of one pass, whose rows then stay as they came."""


@dataclass(eq=False, slots=True)
class Resampled(Event):
    """Rows were added that repeat or resemble others."""

    how: Literal["oversampled", "duplicated", "augmented", "drawn with replacement"]
    rows: Rows

    @property
    def of_examples(self) -> bool:
        """Integers are mere values until they pick rows, and repeating constants is a way to write data."""
        values = ("positions", "made") if self.how == "duplicated" else ("positions",)
        return any(dataset.kind not in values for dataset in self.rows.datasets)


@dataclass(eq=False, slots=True)
class Thinned(Event):
    """Rows were removed in a way that no cut describes; `unique` names what they no longer repeat."""

    unique: tuple[Hashable, ...] = ()


@dataclass(eq=False, slots=True)
class Joined(Event):
    """The rows were matched with another table's, which may hold each key several times."""

    keys: tuple[Hashable, ...]


@dataclass(eq=False, slots=True)
class Folded(Event):
    """A column was reshaped so that each run of rows became one sample."""


@dataclass(eq=False, slots=True)
class Doubted(Event):
    """Code that was not followed had the chance to change the table in place."""


@dataclass(eq=False, slots=True)
class Supposed(Event):
    """Something unknown was taken for a frame here, by its name or by how it is used."""


@dataclass(eq=False, slots=True)
class Labelled(Event):
    """The rows got another index."""

    afresh: bool
    """It numbers them from 0."""


@dataclass(eq=False, slots=True)
class Mispaired(Event):
    """These values were joined to other rows than their own: by an index that was numbered afresh, or by
    position after a shuffle."""

    cause: Labelled | Reordered


@dataclass(eq=False, slots=True)
class Spelled(Event):
    """Columns whose names match a pattern were written, and brought these marks."""

    pattern: str
    marks: frozenset[Event]


@dataclass(eq=False, slots=True)
class Correlated(Event):
    """The correlations between columns, over these rows."""

    rows: Rows


@dataclass(eq=False, slots=True)
class Transposed(Event):
    """Each item of the table is now one of its columns."""
