"""Darts: its `TimeSeries`, which is taken for a frame, and its models."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.indexing import drop_columns, select_columns
from mlmistakes_lint.libraries.deriving import as_data
from mlmistakes_lint.libraries.estimators.predicting import fit_model, watch
from mlmistakes_lint.libraries.estimators.splitting import part, with_rows
from mlmistakes_lint.libraries.forecasting.horizons import as_series, backtest, forecast, history
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.io.saving import load
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Data, Seq, key_of
from mlmistakes_lint.values.table import Table


@function("darts.from_dataframe darts.from_csv")
def _from_frame(walk: Walker, call: Call) -> Value:
    given = load(walk, call, "frame") if call.last_name == "from_csv" else call.arg(0, "df")
    table = with_rows(walk, given, call).table
    time, values = call.arg(1, "time_col") or NONE, call.arg(2, "value_cols") or NONE
    if values is not NONE:
        table = table.having(select_columns(walk, table, values, call.site))
    elif time is not NONE:
        table = drop_columns(walk, table, time, call.site)
    return Data(as_series(call, table), "frame")


@function("darts.from_series darts.from_values darts.from_times_and_values")
def _from_values(walk: Walker, call: Call) -> Value:
    given = call.arg(int(call.last_name == "from_times_and_values"), "pd_series", "values")
    return Data(as_series(call, with_rows(walk, given, call).table), "frame")


@method("pd_dataframe to_dataframe pd_series values all_values univariate_values", Data)
def _convert(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind is None:
        return None
    return Data(data.table, "array" if call.last_name.endswith("values") else data.kind)


@method("split_before split_after drop_before drop_after", Data)
def _split(walk: Walker, call: Call, data: Data) -> Value:
    point = call.arg(0, "split_point") or NONE
    split = Split(call.at, "holdout", call.last_name, respects="time", call=call)
    share = key_of(point)
    split.share = 1 - share if isinstance(share, float) else None
    table, key = with_rows(walk, data, call).table, ("holdout", "at", share)
    if call.last_name.startswith("split"):
        return Seq.of(Data(side, "frame") for side in part(walk, split, [table], key)[0])
    split.method = "mask"  # It may only trim the series.
    return Data(table.holding(table.rows.cut(key, int(call.last_name == "drop_before"), split)), "frame")


def _past(call: Call, series: Table, covariates: Value | None) -> Table:
    """Past covariates are read only up to the forecast's start, so they may hold the series itself."""
    return history(
        call, series, Data(history(call, covariates.table)) if isinstance(covariates, Data) else None
    )


@method("fit", "darts")
def _fit(walk: Walker, call: Call, model: Estimator) -> Value:
    series = with_rows(walk, call.arg(0, "series"), call).table
    fit = fit_model(walk, call, model, _past(call, series, call.arg(None, "past_covariates")), series)
    if isinstance(watched := call.arg(None, "val_series"), Data):
        features = _past(call, watched.table, call.arg(None, "val_past_covariates", "past_covariates"))
        watch(walk, call, fit, [(features, watched.table)], None)
    return model


@method("predict", "darts")
def _predict(walk: Walker, call: Call, model: Estimator) -> Value:
    given, fit = call.arg(1, "series"), model.fit
    if isinstance(given, Data):
        past = _past(call, given.table, call.arg(None, "past_covariates"))
    elif given is None and fit:
        past = fit.features
    else:
        return Data.new(call.site)
    return Data(forecast(walk, call, model, past, call.arg(0, "n")).table, "frame")


@method("backtest historical_forecasts", "darts")
def _backtest(walk: Walker, call: Call, model: Estimator) -> Value | None:
    """Without `retrain`, which of the rows are new to the model depends on dates that are not known."""
    if call.constant(None, "retrain", default=True) is not True:
        return None
    series = as_data(walk, call.arg(0, "series"), call.site).table
    if not series.rows:
        return None
    _, predicted, score = backtest(
        walk, call, model, _past(call, series, call.arg(1, "past_covariates")), series
    )
    return score if call.last_name == "backtest" else Data(predicted, "frame")
