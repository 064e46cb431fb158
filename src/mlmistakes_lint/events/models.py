"""Libraries' objects, and what was done with those that learn: fits, predictions and scores."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.project.specs import Family as Family
from mlmistakes_lint.project.specs import Metric, Spec
from mlmistakes_lint.project.specs import Task as Task
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.moment import Event, tick
from mlmistakes_lint.values.paths import Versions
from mlmistakes_lint.values.rows import Rows
from mlmistakes_lint.values.table import Table

if TYPE_CHECKING:
    from mlmistakes_lint.sources.positions.site import Site


@dataclass(eq=False)
class Thing(Mutable):
    """An object made by a library."""

    name: str
    made: Call | None = None
    attributes: dict[Hashable, Value] = field(default_factory=dict)
    born: int = field(default_factory=tick)
    spec: Spec | None = field(default=None, kw_only=True)
    """The entry that describes its class."""

    def param(self, name: str, position: int | None = None) -> Value | None:
        """What it was given under this name, when it was made or later."""
        return self.attributes.get(name) or (self.made.arg(position, name) if self.made else None)


@dataclass(eq=False)
class Estimator(Thing):
    role: Literal["model", "step", "sampler", "pipeline", "columns", "search", "unknown"] = "unknown"
    family: Family = "unknown"
    """What it does when it transforms."""
    task: Task | None = None
    traits: frozenset[str] = frozenset()
    inner: tuple[Value, ...] = ()
    """The steps of a pipeline, the model of a search, the layers of a network."""
    fits: Versions[Fit] = field(default_factory=Versions)
    learnings: Versions[Learned] = field(default_factory=Versions)
    """Like `fits`, the last on each path."""
    original: Estimator | None = None
    """What it is a clone of."""
    loaded: Site | None = None
    """Where it was read from a file that this run did not write."""

    @property
    def fit(self) -> Fit | None:
        """Its last fit, unless that differs from path to path."""
        return self.fits.only

    @property
    def learned(self) -> Learned | None:
        return self.learnings.only

    @property
    def label(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def root(self) -> Estimator:
        return self.original or self

    def parts(self) -> Iterable[Value]:
        return self.inner


@dataclass(eq=False, slots=True)
class Learned(Event):
    """A step was fitted. Whatever it then transforms carries this mark."""

    step: str
    family: Family
    rows: Rows
    supervised: bool
    """It saw the labels."""
    estimator: Estimator | None = None
    labels: Table | None = None

    @property
    def learns(self) -> bool:
        """It is known to keep something estimated from the rows, beyond a list of categories."""
        return self.family not in ("encoder", "stateless", "unknown")


Output = Literal["labels", "probabilities", "values", "unknown"]


@dataclass(eq=False, slots=True)
class Fit(Event):
    """A model was trained. Cross-validation and searches give one fit for all their folds."""

    model: Estimator
    features: Table
    labels: Table | None
    call: Call | None = None
    watched: list[Prediction] = field(default_factory=list)
    """The validation sets that it was given."""

    @property
    def is_step(self) -> bool:
        """It goes on from what the model has learned, where other fits start afresh."""
        return "network" in self.model.traits or (self.call is not None and self.call.name == ".partial_fit")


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
    spec: Metric | None = None
    """The entry that describes the metric."""
    summed_up: bool = True
    """False for errors row by row, which are not in the record until they are summed up."""

    @property
    def is_matrix(self) -> bool:
        return self.metric.endswith("confusion_matrix")

    @property
    def is_curve(self) -> bool:
        """It holds a value for each threshold."""
        return self.spec is not None and not self.spec.scalar and self.spec.needs == "scores"


@dataclass(eq=False, slots=True)
class Choice(Event):
    """Scores were weighed against each other. The greatest or least of them carries this mark."""

    how: Literal["comparison", "best", "early stopping", "checkpoint", "search"]
    scores: Sequence[Score]


def model_given(call: Call) -> Estimator | None:
    """The first estimator among a call's arguments, or else its receiver if that is one."""
    return next((each for each in (*call.arguments, call.receiver) if isinstance(each, Estimator)), None)
