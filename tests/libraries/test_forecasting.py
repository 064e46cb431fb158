"""Prophet, sktime, skforecast and darts, in scripts that are right and then have one line changed."""

import pytest
from planting import planted, reported

PROPHET = """
import numpy as np
import pandas as pd
from prophet import Prophet
from prophet.diagnostics import cross_validation, performance_metrics
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split

def build():
    model = Prophet(weekly_seasonality=True)
    model.add_regressor("price")
    model.add_country_holidays("US")
    return model

df = pd.read_csv("sales.csv").rename(columns={"date": "ds", "units": "y"})
train, test = df.iloc[:-28], df.iloc[-28:]
model = build().fit(train)
forecast = model.predict(test.drop(columns="y"))
print(mean_absolute_error(test["y"], forecast["yhat"]))
final = build().fit(df)
final.predict(final.make_future_dataframe(28)).to_csv("forecast.csv")
"""
CUT = "train, test = df.iloc[:-28], df.iloc[-28:]"
SCORE = 'print(mean_absolute_error(test["y"], forecast["yhat"]))'
ON_TRAIN = 'print(mean_absolute_error(train["y"], model.predict(train)["yhat"]))'


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (CUT, "train, test = train_test_split(df, shuffle=False)", ""),
        (
            'model.predict(test.drop(columns="y"))',
            "model.predict(model.make_future_dataframe(28)).tail(28)",
            "",
        ),
        (SCORE, f'{ON_TRAIN}\nprint(performance_metrics(cross_validation(model, horizon="28 days")))', ""),
        (CUT, "train, test = train_test_split(df)", "random-split-on-time"),
        ("build().fit(train)", "build().fit(df)", "train-test-overlap"),
        (
            "build().fit(train)",
            'build().fit(train.assign(y=np.log(train["y"])))',
            "target-transform-not-inverted",
        ),
        (CUT, f'df["price"] = df["price"].shift(-1)\n{CUT}', "future-feature"),
        (CUT, f'df["price"] = df["revenue"] / df["y"]\n{CUT}', "feature-from-target"),
        (CUT, f'df["price"] = df["price"].fillna(df["price"].mean())\n{CUT}', "statistic-before-split"),
    ],
)
def test_prophet(tmp_path, old, new, rules):
    assert planted(tmp_path, {"forecast.py": PROPHET}, old, new) == set(rules.split())


SKTIME = """
import pandas as pd
from sklearn.model_selection import train_test_split
from sktime.forecasting.arima import AutoARIMA
from sktime.forecasting.base import ForecastingHorizon
from sktime.forecasting.model_evaluation import evaluate
from sktime.performance_metrics.forecasting import mean_absolute_percentage_error
from sktime.split import ExpandingWindowSplitter, temporal_train_test_split
from sktime.transformations.series.boxcox import BoxCoxTransformer

df = pd.read_csv("load.csv")
y, X = df["load"], df[["temperature", "holiday"]]
y_train, y_test, X_train, X_test = temporal_train_test_split(y, X=X, test_size=48)
print(evaluate(AutoARIMA(), ExpandingWindowSplitter(fh=48), y_train, X_train))
power = BoxCoxTransformer().fit(y_train)
model = AutoARIMA().fit(power.transform(y_train), X=X_train)
predicted = power.inverse_transform(model.predict(ForecastingHorizon(y_test.index, is_relative=False), X=X_test))
print(mean_absolute_percentage_error(y_test, predicted))
"""


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("(y_test, predicted)", "(predicted, y_test, symmetric=True)", ""),
        ("(y_test, predicted)", "(predicted, y_test)", "swapped-metric-arguments"),
        ("= temporal_train_test_split(y, X=X,", "= train_test_split(y, X,", "random-split-on-time"),
        (".fit(y_train)", ".fit(y)", "fit-before-split"),
        ("power.transform(y_train), X=X_train", "power.transform(y), X=X", "train-test-overlap"),
        ("power.inverse_transform(", "(", "target-transform-not-inverted"),
        ('"holiday"]', '"load"]', "target-as-feature"),
    ],
)
def test_sktime(tmp_path, old, new, rules):
    assert planted(tmp_path, {"forecast.py": SKTIME}, old, new) == set(rules.split())


SKFORECAST = """
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from skforecast.recursive import ForecasterRecursive

df = pd.read_csv("load.csv")
train, test = df[:-48], df[-48:]
model = ForecasterRecursive(Ridge(), lags=24)
model.fit(y=train["load"])
print(mean_squared_error(test["load"], model.predict(steps=len(test))))
"""


def test_skforecast(tmp_path):
    assert planted(tmp_path, {"forecast.py": SKFORECAST}, "y=train", "y=df") == {"train-test-overlap"}


DARTS = """
import pandas as pd
from darts import TimeSeries
from darts.dataprocessing.transformers import Scaler
from darts.metrics import mape
from darts.models import TCNModel

def main():
    frame = pd.read_csv("energy.csv")
    series = TimeSeries.from_dataframe(frame, time_col="time", value_cols="price")
    train, test = series.split_after(0.8)
    scaler = Scaler()
    scaled = scaler.fit_transform(train)
    model = TCNModel(input_chunk_length=48, output_chunk_length=24)
    model.fit(scaled)
    forecast = model.predict(24)
    print(mape(test, scaler.inverse_transform(forecast)))
    print(model.backtest(scaler.transform(series), start=0.8, retrain=False))

main()
"""
SCALED = "mape(test, scaler.inverse_transform(forecast))"


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("series.split_after(0.8)", "series[:-24], series[-24:]", ""),
        ("series.split_after(0.8)", 'series.drop_after("2024"), series.drop_before("2024")', ""),
        (SCALED, "mape(scaler.transform(test), forecast)", ""),
        ("model.fit(scaled)", "model.fit(scaled, past_covariates=scaler.transform(series))", ""),
        ("model.predict(24)", "model.predict(n=24, series=scaled)", ""),
        (SCALED, "mape(test, forecast)", "target-transform-not-inverted"),
        (SCALED, "mape(Scaler().fit_transform(test), forecast)", "fit-on-test"),
        (SCALED, "mape(scaler.inverse_transform(forecast), test)", "swapped-metric-arguments"),
        ("scaler.fit_transform(train)", "scaler.fit(series).transform(train)", "fit-before-split"),
        (
            "model.fit(scaled)\n    forecast = model.predict(24)",
            "model.fit(scaler.transform(series))\n    forecast = model.predict(len(test))",
            "train-test-overlap",
        ),
    ],
)
def test_darts(tmp_path, old, new, rules):
    assert planted(tmp_path, {"forecast.py": DARTS}, old, new) == set(rules.split())


@pytest.mark.parametrize("script", [PROPHET, SKTIME, SKFORECAST, DARTS])
def test_the_right_projects_are_silent(tmp_path, script):
    assert not reported(tmp_path, {"forecast.py": script})
