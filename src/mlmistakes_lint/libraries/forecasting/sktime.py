"""Forecasters that take the series first and then any regressors, as those of sktime and skforecast do."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.events.search_spaces import Search
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.constructing import construct
from mlmistakes_lint.libraries.estimators.predicting import fit_model, predict, scored
from mlmistakes_lint.libraries.estimators.searching import read_space
from mlmistakes_lint.libraries.estimators.splitting import with_rows
from mlmistakes_lint.libraries.forecasting.horizons import backtest, forecast, history
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.project.specs import Model
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column
from mlmistakes_lint.values.kinds import NONE, Data

_REGRESSORS = ("X", "exog")

things("sktime.ForecastingHorizon")


@method("fit", "sktime")
def _fit(walk: Walker, call: Call, model: Estimator) -> Value:
    series = with_rows(walk, call.arg(0, "y", "series"), call).table
    fit_model(walk, call, model, history(call, series, call.arg(1, *_REGRESSORS)), series)
    walk.journal.write(model, model.attributes, "fh", call.arg(2, "fh") or NONE)
    return model


def _forecast(
    walk: Walker, call: Call, model: Estimator, horizon: Value | None, others: Value | None
) -> Data | None:
    fit = model.fit
    if not (fit and fit.labels):
        return None
    past = history(call, fit.labels, others)
    if isinstance(others, Data) and others.table.rows:
        return predict(walk, call, model, others.table.having(past.columns), "values")
    return forecast(walk, call, model, past, horizon or model.param("fh"))


@method("predict predict_interval predict_quantiles", "sktime")
def _predict(walk: Walker, call: Call, model: Estimator) -> Value:
    result = _forecast(walk, call, model, call.arg(0, "fh", "steps"), call.arg(1, *_REGRESSORS))
    if result is None:
        return Data.new(call.site)
    if call.last_name == "predict":
        return Data(result.table, "series")
    return Data(result.table.having(result.table.columns.map(Column.anonymous).some()), "frame")


@method("fit_predict", "sktime")
def _fit_predict(walk: Walker, call: Call, model: Estimator) -> Value:
    _fit(walk, call, model)
    return _forecast(walk, call, model, None, call.arg(3, "X_pred")) or Data.new(call.site)


@method("score", "sktime")
def _score(walk: Walker, call: Call, model: Estimator) -> Value:
    truth = with_rows(walk, call.arg(0, "y"), call).table
    result = _forecast(walk, call, model, Data(truth, "index"), call.arg(1, "X"))
    return scored(walk, call, result.table, truth) if result else Data.summary()


@function("sktime.evaluate")
def _evaluate(walk: Walker, call: Call) -> Value:
    series = with_rows(walk, call.arg(2, "y"), call).table
    model = call.arg(0, "forecaster") or Data.new(call.site)
    return backtest(walk, call, model, history(call, series, call.arg(3, "X")), series)[2]


@function("sktime.ForecastingGridSearchCV sktime.ForecastingRandomizedSearchCV")
def _search(walk: Walker, call: Call) -> Value:
    searcher = construct(call, Model("regressor", interface="sktime"))
    search = Search(call.at, call, searcher=searcher, exhaustive="Grid" in call.name)
    read_space(walk, walk.record(search), call.arg(2, "param_grid", "param_distributions"))
    return searcher
