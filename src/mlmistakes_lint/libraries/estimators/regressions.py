"""The models of statsmodels, which are given their data when they are made, labels first."""

import re
from collections.abc import Hashable

from mlmistakes_lint.analyses.separation import seem_apart
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.predicting import Examples, examples, fit_model, predict
from mlmistakes_lint.libraries.estimators.splitting import with_rows
from mlmistakes_lint.libraries.forecasting.horizons import history
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.project.specs import Model
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import HOLE, Data, Number, text_of
from mlmistakes_lint.values.rows import Rows
from mlmistakes_lint.values.table import Table

_MODELS = ("statsmodels", "formula")
_VARIABLE = re.compile(r"(?<![\w.'\"])[^\W\d]\w*(?![\w.'\"]|\s*[(=])")


def _takes_formula(model: Thing) -> bool:
    return isinstance(model.spec, Model) and model.spec.interface == "formula"


def _fitted(model: Thing) -> Estimator:
    """It has no `made`, as a model from elsewhere has none: a fit for inference needs no held-out score."""
    spec = model.spec
    assert isinstance(spec, Model)
    task = None if spec.task == "unknown" else spec.task
    return Estimator(
        model.name, None, {"model": model}, role="model", task=task, traits=spec.traits, spec=spec
    )


def _by_formula(made: Call, table: Table) -> Examples:
    formula = text_of(made.arg(0, "formula"))
    left, _, right = formula.partition("~")
    targets = _VARIABLE.findall(left)
    labels = (
        table.columns.select(targets)
        if len(targets) == 1 and HOLE not in left
        else Columns.one(Column(form=None))
    )
    if left.strip() not in targets:
        labels = labels.map(lambda column: column._replace(form=None))
    if HOLE in right or "-" in right.replace(" ", "").replace("-1", ""):
        return table.having(table.columns.drop(targets).some()), table.having(labels)
    # A function of the target may be a lag of it.
    bare = {term.strip() for term in right.split("+")}
    names: list[Hashable] = [name for name in _VARIABLE.findall(right) if name in bare or name not in targets]
    return table.having(table.columns.select(names)), table.having(labels)


@method("fit fit_regularized", *_MODELS)
def _fit(walk: Walker, call: Call, model: Thing) -> Value | None:
    made = model.made
    if made is None:
        return None
    if _takes_formula(model):
        given = _by_formula(made, with_rows(walk, made.arg(1, "data"), call).table)
    else:
        given = examples(walk, call, made.arg(1, "exog"), made.arg(0, "endog"))
    results = _fitted(model)
    fit_model(walk, call, results, *given)
    return results


@method("predict get_prediction", *_MODELS)
def _predict(walk: Walker, call: Call, results: Thing) -> Value:
    model, given = results.attributes.get("model"), call.arg(0, "exog")
    if (
        not isinstance(results, Estimator)
        or not isinstance(model, Thing)
        or model.made is None
        or given is None
    ):
        return Data.new(call.site)
    features = with_rows(walk, given, call).table
    if _takes_formula(results):
        features, _ = _by_formula(model.made, features)
    return predict(walk, call, results, features, "values" if results.task == "regressor" else "unknown")


@method("fit", "series")
def _fit_series(walk: Walker, call: Call, model: Thing) -> Value:
    """The features are the series' own past."""
    series, results = with_rows(walk, model.param("endog", 0), call).table, _fitted(model)
    fit_model(walk, call, results, history(call, series, model.param("exog")), series)
    return results


@method("forecast predict", "series")
def _forecast(walk: Walker, call: Call, results: Thing) -> Value:
    """`forecast(len(test))` is for the rows of `test`. Other calls do not say which rows they are for."""
    fit = results.fit if isinstance(results, Estimator) else None
    steps = call.arg(0, "steps") if call.last_name == "forecast" else None
    rows = steps.base if isinstance(steps, Number) and (steps.scale, steps.offset) == (1, 0) else None
    if fit and isinstance(rows, Rows) and seem_apart(rows, fit.features.rows):
        return predict(walk, call, fit.model, fit.features.holding(rows), "values")
    return Data.new(call.site)
