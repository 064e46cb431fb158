"""What the program did with its data and its models."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from mlmistakes_lint.flow.moment import Event
from mlmistakes_lint.flow.values import Const, Estimator, Value

if TYPE_CHECKING:
    from mlmistakes_lint.flow.marks import Adjusted, Learned
    from mlmistakes_lint.flow.rows import Role, Rows
    from mlmistakes_lint.flow.table import Table
    from mlmistakes_lint.sources.site import Site

SplitMethod = Literal["holdout", "fold", "sample", "slice", "mask", "filter", "item"]
Output = Literal["labels", "probabilities", "values", "unknown"]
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
    """`displayed`: the call is the last expression of a notebook cell."""

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def arguments(self) -> tuple[Value, ...]:
        return (*self.args, *self.kwargs.values())

    def arg(self, position: int | None, *names: str) -> Value | None:
        for name in names:
            if name in self.kwargs:
                return self.kwargs[name]
        return self.args[position] if position is not None and position < len(self.args) else None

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
class Split(Event):
    """Rows were parted.

    `holdout` and `fold` are a library's splits; they are in the record, as are slices that meet at a share
    of the length. The others are found through the cuts of the rows that they made: `sample` draws rows,
    `slice` takes them by position, `mask` by date or by a selection that the walk cannot read, `filter` by
    a column's values, and `item` is a key or an attribute of something that may be a table or a collection
    of tables.
    """

    method: SplitMethod
    name: str = ""
    random: bool = False
    respects: Literal["time", "groups", "unknown"] | None = None
    stratified: bool = False
    groups: Table | None = None
    seed: Hashable = None
    share: float | None = None
    """The share of the rows that is on the test side, or in the sample, if known."""
    folds: int | None = None
    sides: int = 2
    inputs: Sequence[Table] = ()
    outputs: Sequence[Sequence[Table]] = ()
    """For each input, its sides."""
    call: Call | None = None

    @property
    def positional(self) -> bool:
        """Repeating it on one of its own sides parts the rows anew."""
        return self.method in ("holdout", "fold", "sample", "slice", "item")


@dataclass(eq=False, slots=True)
class Fit(Event):
    """A model was trained. Cross-validation and searches give one fit for all their folds."""

    model: Estimator
    features: Table
    labels: Table | None
    call: Call | None = None
    watched: list[Prediction] = field(default_factory=list)
    """The validation sets that it was given."""


@dataclass(eq=False, slots=True)
class Prediction(Event):
    """A model was applied. Its result carries this mark."""

    model: Estimator
    fit: Fit | None
    """None if the model was loaded, or trained where the walk did not go."""
    features: Table
    output: Output
    trains: bool = False
    """It is the forward pass of a training step."""
    call: Call | None = None


@dataclass(eq=False, slots=True)
class Score(Event):
    """Predictions were measured against labels. The number carries this mark."""

    metric: str
    """A library's name for it, `score`, `by hand`, or `unknown` for a function that was not followed."""
    predictions: Sequence[Prediction]
    truth: Table | None
    predicted: Table | None
    """Like `truth`, what was passed in that place; None if the model scored itself."""
    by: Literal["code", "folds", "training"] = "code"
    """Who asked for it: the code, cross-validation, or a fit that watches a validation set."""
    call: Call | None = None


@dataclass(eq=False, slots=True)
class Choice(Event):
    """Scores decided something."""

    how: Literal["comparison", "best", "early stopping", "checkpoint", "search"]
    scores: Sequence[Score]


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


@dataclass(eq=False, slots=True)
class Escaped(Event):
    """Data or a model went into code that the walk did not follow."""

    name: str
    values: Sequence[Value]
