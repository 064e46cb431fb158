"""What the program did with its data."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Learned
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.marks import Adjusted, Joined
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Cut, Parting, Role, Rows
from mlmistakes_lint.values.table import Table

if TYPE_CHECKING:
    pass


@dataclass(eq=False, slots=True)
class Split(Parting):
    """A parting of rows, with the tables that went in and came out."""

    groups: Table | None = None
    inputs: Sequence[Table] = ()
    outputs: Sequence[Sequence[Table]] = ()
    """For each input, its sides."""
    call: Call | None = None


def split_of(cut: Cut) -> Split:
    """The whole event that made a cut."""
    return cut.split if isinstance(cut.split, Split) else Split(cut.split.at, cut.split.method)


@dataclass(eq=False, slots=True)
class Applied(Event):
    """A fitted step or a statistic changed a table."""

    mark: Learned | Adjusted
    table: Table


@dataclass(eq=False, slots=True)
class Mention(Event):
    """The code named a column. `how` is `read`, or the method that it was given to."""

    rows: Rows
    name: Hashable
    how: str
    joins: tuple[Joined, ...] = ()
    """Those that the table had been through, by this column."""


@dataclass(eq=False, slots=True)
class Named(Event):
    """Data was given a name that says what it is for, such as `X_test` or `test.csv`."""

    name: str
    role: Role
    table: Table


@dataclass(eq=False, slots=True)
class Saved(Event):
    path: str | None
    """Resolved, if the walk knows all of it."""
    value: Value


@dataclass(eq=False, slots=True)
class Loaded(Event):
    path: str | None
    value: Value
    saved: Saved | None = None
    """The write, in this file or in another of the project, that made what was read."""
