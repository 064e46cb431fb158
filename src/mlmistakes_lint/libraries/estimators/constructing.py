"""Makes estimators: from their entries, or out of others."""

from collections.abc import Iterator

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.libraries.specs import built_in
from mlmistakes_lint.project.specs import Model, Sampler, Transformer
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Seq, contents, key_of

DEEPEST = 8
"""Pipelines and searches are followed through this many levels of each other."""
MOST_STEPS = 1_000
"""A larger pipeline, counting the pipelines within it, is a model of which nothing is known."""


def construct(call: Call, spec: Transformer | Model | Sampler) -> Estimator:
    """An unfitted estimator, as its entry describes it."""
    if isinstance(spec, Sampler):
        return Estimator(call.name, call, role="sampler", spec=spec)
    made = Estimator(call.name, call, role="step", family=spec.family, traits=spec.traits, spec=spec)
    if isinstance(spec, Model):
        made.role, made.task = "model", None if spec.task == "unknown" else spec.task
    elif spec.family == "clusterer":
        made.task = "unsupervised"
    if "network" in spec.traits and isinstance(layers := call.arg(0, "layers"), Seq):
        made.inner = layers.items.values
    return made


def _too_large(walk: Walker, steps: Value) -> bool:
    is_large = len(list(contents(steps, depth=100))) > MOST_STEPS
    if is_large:
        walk.flow.reached(f"{MOST_STEPS:,} steps in a pipeline")
    elif any(isinstance(each, Estimator) and each.inner for each in _at_level(steps, DEEPEST - 1)):
        walk.flow.reached(f"{DEEPEST} pipelines within each other")
    return is_large


def _at_level(value: Value, level: int) -> Iterator[Value]:
    """What lies within this many estimators."""
    inside = isinstance(value, Estimator)
    if inside and not level:
        yield value
    elif isinstance(value, Estimator | Seq):
        for each in value.parts():
            yield from _at_level(each, level - inside)


def _branch(item: Value) -> Value:
    """The step and the columns of `(name, step, columns)`."""
    return Seq.of(item.items.values[-2:]) if isinstance(item, Seq) else item


def _branch_of_union(item: Value) -> Value:
    """The step of `(name, step)`, which gets all columns."""
    step = item.items.values[-1] if isinstance(item, Seq) and item.items.values else item
    return Seq.of([step, NONE])


@function(
    f"{package}.{name}" for package in ("sklearn", "imblearn") for name in ("Pipeline", "make_pipeline")
)
def _pipeline(walk: Walker, call: Call) -> Value:
    steps = (
        Seq.of(call.args, exact=call.complete) if call.last_name == "make_pipeline" else call.arg(0, "steps")
    )
    if not isinstance(steps, Seq) or not steps.items.values or _too_large(walk, steps):
        return Estimator(call.name, call)
    named = [
        item.items.values if isinstance(item, Seq) and item.items.values else (NONE, item)
        for item in steps.parts()
    ]
    attributes = {key_of(both[0]): both[-1] for both in named}
    return Estimator(call.name, call, attributes, role="pipeline", inner=tuple(both[-1] for both in named))


@function("sklearn.ColumnTransformer sklearn.make_column_transformer sklearn.FeatureUnion sklearn.make_union")
def _column_transformer(walk: Walker, call: Call) -> Value:
    """Each of `inner` is a step and the columns that it gets."""
    given = Seq.of(call.args) if "make_" in call.name else call.arg(0, "transformers", "transformer_list")
    items = list(given.parts()) if isinstance(given, Seq) and not _too_large(walk, given) else []
    is_union = call.last_name in ("FeatureUnion", "make_union")
    inner = tuple(map(_branch_of_union if is_union else _branch, items))
    usable = inner and all(isinstance(each, Seq) and len(each.items.values) == 2 for each in inner)
    return Estimator(call.name, call, role="columns", inner=inner) if usable else Estimator(call.name, call)


@function("sklearn.FrozenEstimator")
def _freeze(walk: Walker, call: Call) -> Estimator | None:
    """It is used as what it holds, and fitting it does nothing."""
    inner = call.arg(0, "estimator")
    return (
        Estimator(call.name, call, role="pipeline", traits=frozenset(["frozen"]), inner=(inner,))
        if inner
        else None
    )


def is_frozen(value: Value | None) -> bool:
    return isinstance(value, Estimator) and "frozen" in value.traits


@function("sklearn.FixedThresholdClassifier")
def _fixed_threshold(walk: Walker, call: Call) -> Value | None:
    """It learns nothing beyond what its estimator does."""
    return (
        _freeze(walk, call)
        if is_frozen(call.arg(0, "estimator"))
        else construct(call, built_in(Model)[call.name])
    )


@function("sklearn.CalibratedClassifierCV")
def _calibrated(walk: Walker, call: Call) -> Value:
    """Unless it is told that its model is fitted, it trains that anew on the rows that it gets."""
    made, model = construct(call, built_in(Model)[call.name]), call.arg(0, "estimator", "base_estimator")
    if (
        isinstance(model, Estimator)
        and not is_frozen(model)
        and call.constant(None, "cv") not in ("prefit", ...)
    ):
        made.traits -= {"calibrates"}
    return made


@function("sklearn_pandas.DataFrameMapper")
def _mapper(walk: Walker, call: Call) -> Value:
    """Each feature is some columns, and then a step or a list of steps."""
    features = call.arg(0, "features") or NONE
    pairs = [] if _too_large(walk, features) else [list(each.parts())[:2] for each in features.parts()]
    if not pairs or any(len(each) < 2 for each in pairs):
        return Estimator(call.name, call)
    chains = [
        (columns, tuple(steps.parts()) if isinstance(steps, Seq) else (steps,)) for columns, steps in pairs
    ]
    inner = (
        Seq.of([Estimator(call.name, call, role="pipeline", inner=steps or (NONE,)), columns])
        for columns, steps in chains
    )
    return Estimator(call.name, call, role="columns", inner=tuple(inner))
