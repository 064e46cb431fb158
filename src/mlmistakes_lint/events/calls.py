"""Calls of code that is not the user's own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from mlmistakes_lint.project.specs import Argument
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Bundle, Const, Data
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Dataset
from mlmistakes_lint.values.table import Table

if TYPE_CHECKING:
    from mlmistakes_lint.sources.positions.site import Site


UNFOLLOWED = "the call is recursive, or past the bound on calls of one function"
"""Why a function of the project is not followed."""

Use = Literal["kept", "discarded", "displayed"]


@dataclass(eq=False, slots=True)
class Call(Event):
    """A call of anything but the user's own code."""

    name: str
    """`package.last_name` for a function or class (`sklearn.KFold`), `.name` for a method."""
    args: Sequence[Value]
    kwargs: Mapping[str, Value]
    receiver: Value | None = None
    complete: bool = True
    """False if `*` or `**` passed arguments that the walk could not list."""
    table: Table | None = None
    """The receiver's data before the call."""
    result: Value | None = None
    use: Use = "kept"
    """`displayed`: the call is the last expression of a notebook cell, and no `;` hides it."""
    draws: bool = False
    """It is a call of a plotting library."""
    is_unknown: bool = False
    """Nothing describes it."""
    dotted: str = ""
    """What an entry in the settings would call it: `house.io.fetch`, or `house.Client.fetch` for a method."""

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def arguments(self) -> tuple[Value, ...]:
        return (*self.args, *self.kwargs.values())

    @property
    def tables(self) -> dict[int | str, Value]:
        """The arguments that are known to hold rows, by position or keyword."""
        given: list[tuple[int | str, Value]] = [*enumerate(self.args), *self.kwargs.items()]
        return {key: value for key, value in given if _holds_rows(value)}

    def arg(self, position: int | None, *names: str) -> Value | None:
        for name in names:
            if name in self.kwargs:
                return self.kwargs[name]
        return self.args[position] if position is not None and position < len(self.args) else None

    def given(self, argument: Argument) -> Value | None:
        return self.arg(argument.position, *argument.keywords)

    def constant(self, position: int | None, *names: str, default: object = None) -> Any:
        """An argument's constant value; `default` if it was not passed; `...` if it is unknown."""
        value = self.arg(position, *names)
        if value is None:
            return default if self.complete else ...
        return value.value if isinstance(value, Const) else ...

    def arg_site(self, position: int | None, *names: str) -> Site | None:
        """Where an argument is written, unless a `*` hides it."""
        written = getattr(self.site.node, "args", ())
        for arg in written:
            if arg.keyword is not None and arg.keyword.value in names:
                return self.site.at(arg.value)
        if position is None or position >= len(written) or any(arg.star for arg in written[: position + 1]):
            return None
        return None if written[position].keyword else self.site.at(written[position].value)


@dataclass(eq=False, slots=True)
class Escaped(Event):
    """Data or a model went into code that the walk did not follow."""

    name: str
    values: Sequence[Value]


@dataclass(eq=False, slots=True)
class Unfollowed(Event):
    """A bound kept the walk out of a function of the project."""

    may_learn: bool
    """It may hold a step or a statistic, and so a mistake."""


@dataclass(eq=False, slots=True)
class Displayed(Event):
    """An expression stands as a statement outside any function, as it does to be shown by a notebook."""

    value: Value


@dataclass(eq=False, slots=True)
class Inspected(Event):
    """The code read an attribute of a model or a step."""

    owner: Value
    name: str


@dataclass(eq=False, slots=True)
class Edited(Event):
    """The code assigned to items of a table or an array."""

    owner: Value


def load_of(dataset: Dataset) -> Call | None:
    """The call that read a dataset."""
    return dataset.load if isinstance(dataset.load, Call) else None


def _holds_rows(value: Value) -> bool:
    if not isinstance(value, Data):
        return isinstance(value, Bundle)
    table = value.table
    return bool(table.rows) and not (value.unknown or table.made_of("blank", "aggregate", "positions"))
