"""The estimator protocol (`fit`, `transform`, `predict`), through pipelines, searches and users' classes."""

from collections.abc import Hashable
from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Estimator, Fit, Learned, Task
from mlmistakes_lint.interpreter.calls import invoke, invoke_method
from mlmistakes_lint.interpreter.containers import copied
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.indexing import drop_columns, select_columns
from mlmistakes_lint.libraries.deriving import as_data, derived, first_name, side_by_side
from mlmistakes_lint.libraries.estimators.constructing import DEEPEST, is_frozen
from mlmistakes_lint.libraries.estimators.predicting import (
    Examples,
    fit_model,
    output_of,
    predict,
    scored,
)
from mlmistakes_lint.libraries.estimators.splitting import folds, part
from mlmistakes_lint.libraries.estimators.transforming import learn, resampled, transformed
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import NO_MARKS, Columns
from mlmistakes_lint.values.kinds import NONE, Const, Data, Either, Map, Ref, Seq
from mlmistakes_lint.values.moment import tick
from mlmistakes_lint.values.table import Table

SHADOW = ("estimator",)
"""The key under which something that is used as an estimator keeps its fitted state."""


def _fresh_branch(branch: Value, call: Call) -> Value:
    return clone(branch, call, 1) if isinstance(next(iter(branch.parts())), Estimator) else branch


def as_estimator(value: Value | None, call: Call) -> Estimator:
    """The fitted state of anything that is used as an estimator."""
    if isinstance(value, Estimator):
        return value
    made = Estimator("model")
    if isinstance(value, Instance):
        made.name, made.task = value.cls.name, _task_by_mixin(value)
    elif isinstance(value, Data):
        datasets = value.table.rows.datasets
        made.loaded = datasets[0].site if datasets and datasets[0].kind == "file" else None
    else:
        return made
    shadow = (value.attributes if isinstance(value, Instance) else value.members).setdefault(SHADOW, made)
    return shadow if isinstance(shadow, Estimator) else made


def _task_by_mixin(instance: Instance) -> Task | None:
    bases = [base.name.rpartition(".")[2] for base in instance.cls.foreign_bases()]
    if "ClassifierMixin" in bases:
        return "classifier"
    return "regressor" if "RegressorMixin" in bases else None


def clone(value: Value, call: Call, depth: int = 0) -> Value:
    """An unfitted copy, with unfitted copies of its steps."""
    if isinstance(value, Instance):
        fresh = copied(value)
        assert isinstance(fresh, Instance)
        fresh.attributes.pop(SHADOW, None)
        return fresh
    if isinstance(value, Seq) and depth:  # A step and the columns that it gets.
        branch = value.items.values
        return Seq.of([clone(branch[0], call, depth), *branch[1:]]) if branch else value
    if isinstance(value, Either):
        return Either(tuple(clone(each, call, depth + 1) for each in value.options), value.guards)
    if isinstance(value, Const) or is_frozen(value) or depth > DEEPEST:
        return value
    old = as_estimator(value, call)
    inner = tuple(clone(step, call, depth + 1) for step in old.inner) if old.role != "model" else old.inner
    return Estimator(
        old.name,
        old.made,
        dict(old.attributes),
        role=old.role,
        family=old.family,
        task=old.task,
        traits=old.traits,
        inner=inner,
        original=old.root,
        spec=old.spec,
    )


def deep_copy(value: Value, depth: int = 0) -> Value:
    """One that is fitted as far as the original is, and from now on apart from it."""
    if isinstance(value, Seq) and depth:
        return Seq.of(deep_copy(each, depth) for each in value.parts()) if value.items.exact else value
    if not isinstance(value, Estimator) or "network" in value.traits or depth > DEEPEST:
        return value
    inner = tuple(deep_copy(step, depth + 1) for step in value.inner)
    return replace(value, attributes=dict(value.attributes), born=tick(), inner=inner, original=value.root)


def final_model(value: Value, call: Call) -> Estimator:
    """The model at the end of any pipelines and searches."""
    estimator = as_estimator(value, call)
    for _ in range(DEEPEST):
        if estimator.role in ("pipeline", "search") and estimator.inner:
            estimator = as_estimator(estimator.inner[-1], call)
    return estimator


def _own_method(value: Value, name: str) -> bool:
    return isinstance(value, Instance) and value.cls.find(name) is not None


def _run_own(walk: Walker, call: Call, value: Value, name: str, table: Table) -> Data:
    """What a method of the user's class makes of a table. Of several tables, no column is sure."""
    result = invoke_method(walk, value, name, call.site, Data(table, "frame"))
    data = as_data(walk, result, call.site)
    if isinstance(result, Seq) and result.kind == "tuple":
        return derived(data, data.table.columns.map(lambda column: column._replace(sure=False)))
    return data


def fit(walk: Walker, call: Call, value: Value, features: Table, labels: Table | None) -> Fit | None:
    """Fit anything; the result is the fit of its final model, if it has one."""
    if isinstance(value, Const) or is_frozen(value):
        return None
    if isinstance(value, Either):
        walk.do_for_each(value, lambda one: fit(walk, call, one, features, labels), call.site)
        return None
    if _own_method(value, "fit"):
        targets = Data(labels, "series") if labels else NONE
        invoke_method(walk, value, "fit", call.site, Data(features, "frame"), targets)
        return as_estimator(value, call).fit
    estimator = as_estimator(value, call)
    if estimator.role == "pipeline":
        for step in estimator.inner[:-1]:
            features, labels = fit_transform(walk, call, step, features, labels)
        return fit(walk, call, estimator.inner[-1], features, labels)
    if estimator.role == "search" and estimator.inner:
        return _search(walk, call, estimator, features, labels)
    if estimator.role == "columns":
        if (
            "union" not in estimator.label.lower()
        ):  # A `ColumnTransformer` leaves the steps that it was given alone.
            walk.journal.set(estimator, "inner", tuple(_fresh_branch(each, call) for each in estimator.inner))
        for step, chosen in _branches(walk, call, estimator, features):
            fit(walk, call, step, chosen, labels)
        return None
    features = _through_fitted_layers(walk, call, estimator, features)
    learn(walk, call, estimator, features, labels)
    used_as_step = estimator.role == "unknown" and labels is None and call.last_name == "fit_transform"
    if used_as_step or estimator.role in ("step", "sampler"):
        return None
    return fit_model(walk, call, estimator, features, labels)


def fit_transform(
    walk: Walker, call: Call, value: Value, features: Table, labels: Table | None
) -> tuple[Table, Table | None]:
    if is_frozen(value):
        return transform(walk, call, value, features), labels
    if isinstance(value, Estimator) and value.role == "sampler":
        return resampled(call, value, features), labels and resampled(call, value, labels)
    if isinstance(value, Estimator) and value.role == "pipeline":
        for step in value.inner:
            features, labels = fit_transform(walk, call, step, features, labels)
        return features, labels
    estimator = None if isinstance(value, Const | Instance | Either) else as_estimator(value, call)
    if estimator and estimator.role in ("model", "unknown"):
        learn(walk, call, estimator, features, labels)
    else:
        fit(walk, call, value, features, labels)
    return transform(walk, call, value, features), labels


def _branches(walk: Walker, call: Call, transformer: Estimator, table: Table) -> list[tuple[Value, Table]]:
    branches = []
    for step, columns in (each.parts() for each in transformer.inner):
        if not (isinstance(step, Const) and step.value == "drop"):
            chosen = table.columns if columns is NONE else select_columns(walk, table, columns, call.site)
            branches.append((step, table.having(chosen)))
    return branches


def transform(walk: Walker, call: Call, value: Value, table: Table) -> Table:
    """Transform with anything. Whatever the user's own code gives, the rows stay those of the input."""
    if isinstance(value, Const):
        return table
    if isinstance(value, Either):
        results = walk.for_each(value, lambda one: Data(transform(walk, call, one, table)), call.site)
        return as_data(walk, results, call.site).table
    if _own_method(value, "transform"):
        result = _run_own(walk, call, value, "transform", table).table
        if result.rows == table.rows:
            return result
        return table.having(table.columns.some().marked(result.columns.marks))
    estimator = as_estimator(value, call)
    if estimator.role in ("pipeline", "search"):
        for step in estimator.inner:
            table = transform(walk, call, step, table)
        return table
    if estimator.role == "columns":
        return _transform_columns(walk, call, estimator, table)
    if estimator.label == "FunctionTransformer" and (action := estimator.param("func", 0)):
        result = as_data(walk, invoke(walk, action, call.site, Data(table, "frame")), call.site).table
        return result if result.rows == table.rows else table.having(table.columns.some())
    return table if estimator.role == "sampler" else transformed(walk, call, estimator, table)


def _transform_columns(walk: Walker, call: Call, transformer: Estimator, table: Table) -> Table:
    branches = _branches(walk, call, transformer, table)
    outputs = [transform(walk, call, step, chosen) for step, chosen in branches]
    remainder = transformer.param("remainder") or NONE
    if not isinstance(remainder, Const) or remainder.value == "passthrough":
        rest = table
        for _, columns in (each.parts() for each in transformer.inner):
            rest = drop_columns(walk, rest, columns, call.site)
        outputs.append(rest)
    return side_by_side(outputs) if outputs else table.having(Columns({}))


def apply_model(walk: Walker, call: Call, value: Value, features: Table, method: str) -> Data:
    """Predict with anything."""
    if isinstance(value, Either):
        results = walk.for_each(value, lambda one: apply_model(walk, call, one, features, method), call.site)
        return as_data(walk, results, call.site)
    if _own_method(value, method):
        return _run_own(walk, call, value, method, features)
    estimator = as_estimator(value, call)
    if estimator.role in ("pipeline", "search") and estimator.inner:
        for step in estimator.inner[:-1]:
            features = transform(walk, call, step, features)
        return apply_model(walk, call, estimator.inner[-1], features, method)
    if estimator.family == "clusterer":
        return Data(transformed(walk, call, estimator, features), "array")
    features = _through_fitted_layers(walk, call, estimator, features)
    return predict(walk, call, estimator, features, output_of(estimator, method))


def _through_fitted_layers(walk: Walker, call: Call, network: Estimator, features: Table) -> Table:
    """A preprocessing layer keeps what it was adapted to, however the network is trained."""
    for layer in network.inner if "network" in network.traits else ():
        if isinstance(layer, Estimator) and layer.role == "step":
            features = transformed(walk, call, layer, features)
    return features


def part_examples(
    walk: Walker, split: Split, features: Table, labels: Table | None, key: Hashable
) -> tuple[Examples, Examples]:
    """The examples to train on, and those that are held back."""
    sides = part(walk, split, [features, labels] if labels else [features], key)
    training, held = ((sides[0][side], sides[1][side] if labels else None) for side in (0, 1))
    return training, held


def cross_validate(
    walk: Walker,
    call: Call,
    value: Value,
    features: Table,
    labels: Table | None,
    splitter: Value | None,
    method: str = "predict",
) -> tuple[Data, Data]:
    """One fold stands for all. Gives the out-of-fold predictions, and their score."""
    split, key = folds(walk, call, splitter, call.arg(None, "groups"))
    training, (held_features, held_labels) = part_examples(walk, split, features, labels, key)
    model = clone(value, call)
    fit(walk, call, model, *training)
    predicted = apply_model(walk, call, model, held_features, method)
    score = scored(walk, call, predicted.table, held_labels, "folds")
    return Data(features.having(predicted.table.columns), "array"), score


def _search(walk: Walker, call: Call, search: Estimator, features: Table, labels: Table | None) -> Fit | None:
    may_hide_cv = search.made is not None and not search.made.complete
    splitter = search.param("cv") or (Ref("unknown") if may_hide_cv else None)
    _, score = cross_validate(walk, call, search.inner[0], features, labels, splitter)
    best = clone(search.inner[0], call)
    walk.journal.set(search, "inner", (best,))
    walk.journal.write(search, search.attributes, "best_score_", score)
    return fit(walk, call, best, features, labels)


def chosen_by(estimator: Estimator) -> Data:
    """What a fitted estimator says about the columns. Picking columns by it makes it a selector."""
    mark = estimator.learned
    if mark is None:
        return Data.summary()
    if estimator.role == "model":
        mark = Learned(mark.at, mark.step, "selector", mark.rows, mark.supervised, estimator)
    return Data.summary(frozenset([mark]) if mark.family == "selector" else NO_MARKS)


def step_named(pipeline: Estimator, key: Value) -> Value | None:
    """A pipeline's step, by position or by name."""
    steps = pipeline.inner
    if isinstance(key, Const) and type(key.value) is int and -len(steps) <= key.value < len(steps):
        return steps[key.value]
    names = [name for name in pipeline.attributes if name is not None][: len(steps)]
    wanted = first_name(key)
    return steps[names.index(wanted)] if wanted in names else None


def named_steps(pipeline: Estimator) -> Map:
    return Map({name: step for name in pipeline.attributes if (step := step_named(pipeline, Const(name)))})
