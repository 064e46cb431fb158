"""Prophet, which takes one frame: the dates `ds`, the series `y`, and the regressors that it was told of."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import as_data
from mlmistakes_lint.libraries.estimators.predicting import fit_model, predict, scored
from mlmistakes_lint.libraries.estimators.splitting import with_rows
from mlmistakes_lint.libraries.forecasting.horizons import as_series, backtest, rows_ahead, with_forecasts
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import NONE, Const, Data
from mlmistakes_lint.values.table import Table


def _features(model: Estimator, table: Table) -> Table:
    regressors = [each.value for each in model.inner if isinstance(each, Const)]
    return table.having(table.columns.select(["ds", *regressors]))


@method("add_regressor add_seasonality add_country_holidays", "prophet")
def _add(walk: Walker, call: Call, model: Estimator) -> Value:
    if call.last_name == "add_regressor":
        walk.journal.set(model, "inner", (*model.inner, call.arg(0, "name") or NONE))
    return model


@method("fit", "prophet")
def _fit(walk: Walker, call: Call, model: Estimator) -> Value:
    table = as_series(call, with_rows(walk, call.arg(0, "df"), call).table)
    fit_model(walk, call, model, _features(model, table), table.having(table.columns.select(["y"])))
    return model


@method("make_future_dataframe", "prophet")
def _future(walk: Walker, call: Call, model: Estimator) -> Value:
    """With the history in it, no cut describes its rows."""
    if model.fit is None or call.constant(2, "include_history") is not False:
        return Data.new(call.site, kind="frame")
    rows = rows_ahead(walk, call, model.fit.features.rows, call.arg(0, "periods"))
    return Data(Table(rows, Columns.one(Column(dated=True), "ds")), "frame")


@method("predict", "prophet")
def _predict(walk: Walker, call: Call, model: Estimator) -> Value:
    """Without a frame, it predicts its history."""
    given = call.arg(0, "df")
    table = model.fit.features if given is None and model.fit else with_rows(walk, given, call).table
    predicted = predict(walk, call, model, _features(model, table), "values").table
    return with_forecasts(table.having(table.columns.select(["ds"])), predicted)


@function("prophet.cross_validation")
def _cross_validation(walk: Walker, call: Call) -> Value | None:
    model = call.arg(0, "model")
    fit = model.fit if isinstance(model, Estimator) else None
    if not (fit and fit.labels):
        return None
    truth, predicted, _ = backtest(walk, call, fit.model, fit.features, fit.labels)
    return with_forecasts(truth, predicted)


@function("prophet.performance_metrics")
def _metrics(walk: Walker, call: Call) -> Value | None:
    table = as_data(walk, call.arg(0, "df"), call.site).table
    return scored(walk, call, table, table.having(table.columns.select(["y"])), "folds")
