"""Spark ML. A stage reads and adds columns by name, and `fit` gives a new, fitted stage."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.events.search_spaces import Search
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.indexing import select_columns
from mlmistakes_lint.libraries.deriving import as_data, column_names
from mlmistakes_lint.libraries.estimators.constructing import DEEPEST
from mlmistakes_lint.libraries.estimators.predicting import fit_model, measured, output_of, predict, scored
from mlmistakes_lint.libraries.estimators.protocol import chosen_by, clone, part_examples
from mlmistakes_lint.libraries.estimators.searching import read_space
from mlmistakes_lint.libraries.estimators.splitting import folds, with_rows
from mlmistakes_lint.libraries.estimators.transforming import learn, transformed
from mlmistakes_lint.libraries.handlers import ANY, function, method, things
from mlmistakes_lint.project.specs import Metric, Model, Splitter, Transformer
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Origin
from mlmistakes_lint.values.kinds import NONE, Const, Data, Either, Map, Seq, key_of
from mlmistakes_lint.values.table import Table

_COMPOSITE = Transformer("unknown", interface="spark")
_EVALUATORS = {
    "pyspark.BinaryClassificationEvaluator": ("rawPredictionCol", "areaUnderROC"),
    "pyspark.MulticlassClassificationEvaluator": ("predictionCol", "f1"),
    "pyspark.RegressionEvaluator": ("predictionCol", "rmse"),
}
"""The setting that names the column which each one judges, and its default metric."""
_BUILDER, _SETTING = "pyspark.ParamGridBuilder", "pyspark.Param"
_FITTED = "fitted"
"""The trait of what `fit` gives."""
_DEFAULT_FOLDS = 3

things([*_EVALUATORS, _BUILDER])


@dataclass(eq=False)
class _Vector:
    """The version of a column that holds others, so that they travel with it."""

    members: Columns


def _is_stage(value: Value | None) -> bool:
    spec = value.spec if isinstance(value, Estimator) else None
    return isinstance(spec, Model | Transformer) and spec.interface == "spark"


def _named(stage: Thing, setting: str) -> Value:
    """The column that a setting such as `labelCol` names; by default, `label`."""
    hidden = stage.made is not None and not stage.made.complete
    return stage.param(setting) or (Seq.of([], exact=False) if hidden else Const(setting.removesuffix("Col")))


def _read(walk: Walker, call: Call, table: Table, key: Value) -> Table:
    """Some columns, with each vector taken apart. A loaded column goes by its first name."""
    chosen = select_columns(walk, table, key, call.site)
    columns = chosen._replace(named={})
    for name, column in chosen.named.items():
        vector = column.origin.version if column.origin else None
        loaded = column.origin.name if column.origin and vector is None else None
        members = vector.members if isinstance(vector, _Vector) else Columns.one(column, loaded or name)
        columns = columns.beside(members if column.sure else members.some())
    return table.having(columns)


def _put(table: Table, key: Value, members: Columns) -> Table:
    name: Hashable = key_of(key)
    whole = members.blended()
    vector = Column(Origin(name, _Vector(members)), whole.inputs, whole.marks, whole.form)
    return table.having(table.columns.put(name, members.single or vector))


def _inputs(step: Estimator) -> Value:
    return step.param("inputCols") or step.param("inputCol") or _named(step, "featuresCol")


def _wires(step: Estimator) -> Iterable[tuple[Value, Value]]:
    """Each input of a step with its output. Where the names are not known, one pair stands for all."""
    inputs, outputs = _inputs(step), step.param("outputCols") or step.param("outputCol") or step
    sources, targets = column_names(inputs), column_names(outputs)
    if isinstance(outputs, Seq) and sources and targets and len(sources) == len(targets):
        return zip(map(Const, sources), map(Const, targets), strict=True)
    return [(inputs, outputs)]


def _fit(walk: Walker, call: Call, stage: Value, table: Table, depth: int = 0) -> Value:
    if isinstance(stage, Either):
        return walk.for_each(stage, lambda one: _fit(walk, call, one, table, depth + 1), call.site)
    if not (isinstance(stage, Estimator) and _is_stage(stage)) or _FITTED in stage.traits or depth > DEEPEST:
        return stage
    fitted = clone(stage, call)
    assert isinstance(fitted, Estimator)
    fitted.traits |= {_FITTED}
    if stage.role == "pipeline":
        given = stage.param("stages", 0)
        stages = list(given.parts()) if isinstance(given, Seq) else [NONE]
        for number, each in enumerate(stages, 1):
            fitted.inner += (_fit(walk, call, each, table, depth + 1),)
            if number < len(stages):
                table = _transform(walk, call, fitted.inner[-1], table, depth + 1)
    elif stage.role == "search":
        fitted.inner = (_search(walk, call, fitted, table, depth + 1),)
    elif stage.role == "model":
        features, labels = (
            _read(walk, call, table, _named(stage, name)) for name in ("featuresCol", "labelCol")
        )
        fit_model(walk, call, fitted, features, labels)
    elif stage.family != "stateless":
        learn(walk, call, fitted, _read(walk, call, table, _inputs(stage)), None)
    return fitted


def _search(walk: Walker, call: Call, tuner: Estimator, table: Table, depth: int) -> Value:
    """One fold stands for all; then the best settings are fitted on all the rows."""
    stage, evaluator = tuner.param("estimator") or NONE, tuner.param("evaluator")
    spec = Splitter() if tuner.param("foldCol") else Splitter("always", "nothing")
    split, key = folds(walk, call, Thing(tuner.name, tuner.made, spec=spec), None)
    count = key_of(tuner.param("numFolds") or Const(_DEFAULT_FOLDS if tuner.label == "CrossValidator" else 1))
    split.folds = count if isinstance(count, int) else None
    for search in walk.flow.events:
        if isinstance(search, Search) and search.call.result is tuner.param("estimatorParamMaps"):
            search.folds, search.estimator, search.searcher = split.folds, stage, tuner.root
    (training, _), (held, _) = part_examples(walk, split, table, None, key)
    result = _transform(walk, call, _fit(walk, call, stage, training, depth), held, depth)
    truth = _read(walk, call, result, _named(evaluator, "labelCol")) if isinstance(evaluator, Thing) else None
    tuner.attributes["avgMetrics"] = tuner.attributes["validationMetrics"] = scored(
        walk, call, result, truth, "folds"
    )
    return _fit(walk, call, stage, table, depth)


def _transform(walk: Walker, call: Call, stage: Value, table: Table, depth: int = 0) -> Table:
    if isinstance(stage, Either):
        results = walk.for_each(
            stage, lambda one: Data(_transform(walk, call, one, table, depth + 1), "frame"), call.site
        )
        return as_data(walk, results, call.site).table
    if not (isinstance(stage, Estimator) and _is_stage(stage)) or depth > DEEPEST:
        return table.having(table.columns.some())
    if stage.role in ("pipeline", "search"):
        for each in stage.inner:
            table = _transform(walk, call, each, table, depth + 1)
        return table
    if stage.role == "model":
        return _with_predictions(walk, call, stage, table)
    if stage.family == "clusterer":
        clusters = transformed(walk, call, stage, _read(walk, call, table, _inputs(stage)))
        return _put(table, _named(stage, "predictionCol"), clusters.columns)
    for source, target in _wires(stage):
        given = _read(walk, call, table, source)
        if stage.family != "stateless":
            columns = transformed(walk, call, stage, given).columns
        else:
            columns = given.columns if "keeps-columns" in stage.traits else given.columns.mixed()
        table = _put(table, target, columns)
    return table


def _with_predictions(walk: Walker, call: Call, model: Estimator, table: Table) -> Table:
    features = _read(walk, call, table, _named(model, "featuresCol"))
    predicted = predict(walk, call, model, features, output_of(model, "predict")).table.columns
    table = _put(table, _named(model, "predictionCol"), predicted)
    for setting in ("rawPredictionCol", "probabilityCol") if model.task == "classifier" else ():
        table = _put(table, _named(model, setting), predicted.map(Column.anonymous))
    return table


@function("pyspark.Pipeline pyspark.CrossValidator pyspark.TrainValidationSplit")
def _composite(walk: Walker, call: Call) -> Value:
    return Estimator(
        call.name, call, role="pipeline" if call.last_name == "Pipeline" else "search", spec=_COMPOSITE
    )


@method("fit", "spark")
def _fit_call(walk: Walker, call: Call, stage: Estimator) -> Value:
    return _fit(walk, call, stage, with_rows(walk, call.arg(0, "dataset"), call).table)


@method("transform", "spark")
def _transform_call(walk: Walker, call: Call, stage: Estimator) -> Value:
    return Data(_transform(walk, call, stage, with_rows(walk, call.arg(0, "dataset"), call).table), "frame")


@method("evaluate", "spark")
def _summary(walk: Walker, call: Call, model: Estimator) -> Value:
    result = _transform(walk, call, model, with_rows(walk, call.arg(0, "dataset"), call).table)
    return scored(walk, call, result, _read(walk, call, result, _named(model, "labelCol")))


@method("write overwrite", "spark")
def _writer(walk: Walker, call: Call, stage: Estimator) -> Value:
    return stage


@method(ANY, Estimator, Thing, first=True)
def _set(walk: Walker, call: Call, thing: Thing) -> Value | None:
    """`setLabelCol("y")` and its kin."""
    name = call.last_name
    if not name.startswith("set") or not (_is_stage(thing) or thing.name in _EVALUATORS):
        return None
    given = {name[3:4].lower() + name[4:]: call.args[0]} if call.args else call.kwargs
    for setting, value in given.items():
        walk.journal.write(thing, thing.attributes, setting, value)
    return thing


@method("evaluate", *_EVALUATORS)
def _evaluate(walk: Walker, call: Call, evaluator: Thing) -> Value:
    table = as_data(walk, call.arg(0, "dataset"), call.site).table
    setting, default = _EVALUATORS[evaluator.name]
    metric = None if call.arg(1, "params") else key_of(evaluator.param("metricName") or Const(default))
    truth, predicted = (_read(walk, call, table, _named(evaluator, name)) for name in ("labelCol", setting))
    needs_scores = setting == "rawPredictionCol"
    spec = Metric(symmetric=True, needs="scores" if needs_scores else "anything")  # Columns go by name.
    return measured(walk, call, metric if isinstance(metric, str) else "score", truth, predicted, spec)


def stage_attribute(stage: Estimator, name: str) -> Value | None:
    """Those of a stage that is not fitted are its settings, by which a grid names them."""
    if not _is_stage(stage):
        return None
    if _FITTED not in stage.traits:
        return Thing(_SETTING, None, {"name": Const(name)})
    if name == "bestModel" and stage.inner:
        return stage.inner[0]
    if name in ("featureImportances", "coefficients"):
        return chosen_by(stage)
    return Seq.of(stage.inner) if name == "stages" and stage.inner else None


@method("addGrid baseOn", _BUILDER)
def _add_to_grid(walk: Walker, call: Call, builder: Thing) -> Value:
    setting, values = call.arg(0, "param"), call.arg(1, "values")
    if call.last_name == "addGrid" and values:
        name = (
            key_of(setting.attributes["name"])
            if isinstance(setting, Thing) and setting.name == _SETTING
            else "?"
        )
        key = f"{len(builder.attributes)}__{name}" if name in builder.attributes else name
        entry = Map({key: values}, {key: call.arg_site(1, "values") or call.site})
        walk.journal.write(builder, builder.attributes, key, entry)
    return builder


@method("build", _BUILDER)
def _build(walk: Walker, call: Call, builder: Thing) -> Value:
    space = Map({})
    for entry in builder.attributes.values():
        if isinstance(entry, Map):
            space.entries |= entry.entries
            space.sites |= entry.sites
    read_space(walk, walk.record(Search(call.at, call, exhaustive=True)), space)
    return Data.new(call.site)
