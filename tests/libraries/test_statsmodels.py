"""Regressions, forecasts and two-sided filters."""

from textwrap import dedent

import pytest
from linting import expect

START = """\
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import ndimage, signal
from sklearn.metrics import r2_score
from statsmodels.tsa.arima.model import ARIMA
df = pd.read_csv("rows.csv")
"""


def check(rule, *parts):
    expect(rule, START + "\n".join(map(dedent, parts)))


@pytest.mark.parametrize(
    "fit",
    [
        'sm.OLS(df["y"], sm.add_constant(df)).fit()  # expect',
        'sm.Logit(endog=df["y"], exog=df[["a", "y"]]).fit(disp=0)  # expect',
        'smf.ols("y ~ a + y", data=df).fit()  # expect',
        'sm.OLS(df["y"], sm.add_constant(df.drop(columns="y"))).fit()',
        'smf.ols("y ~ a + C(town) + lag(y) - 1", data=df).fit()',
        'smf.ols("y ~ " + " + ".join(df.columns) + " - y", data=df).fit()',
        'ARIMA(df["y"], order=(1, 1, 0)).fit()',
    ],
)
def test_target_among_the_features(fit):
    check("target-as-feature", fit)


@pytest.mark.parametrize("family", ["MLM1", "MLM2", "MLM3", "MLM5"])
def test_a_fit_for_inference_is_no_mistake(family):
    code = """
        X = sm.add_constant(StandardScaler().fit_transform(df[["a", "b"]].fillna(df["a"].mean())))
        results = sm.OLS(df["y"], X).fit()
        print(results.summary(), r2_score(df["y"], results.predict(X)), r2_score(df["y"], results.predict()))
    """
    check(family, code)


@pytest.mark.parametrize(("terms", "mark"), [("np.log(a) + b", "  # expect"), ("b", "")])
def test_a_formula_says_which_columns_reach_the_model(terms, mark):
    code = f"""
        df["a"] = df["a"].fillna(df["a"].mean()){mark}
        train, test = df[:800], df[800:]
        print(r2_score(test["y"], smf.ols("y ~ {terms}", train).fit().predict(test)))
    """
    check("statistic-before-split", code)


def test_a_regression_scored_on_rows_that_it_saw():
    code = """
        X, y = df[["a"]], df["y"]
        X_train, X_test, y_train, y_test = train_test_split(X, y)
        print(r2_score(y_test, sm.OLS(y_train, X_train).fit().predict(X_test)))
        print(r2_score(y_test, sm.OLS(y, X).fit().predict(X_test)))  # expect
    """
    check("train-test-overlap", code)


def test_a_forecast_holds_out_the_rows_that_it_is_as_long_as():
    code = """
        series = StandardScaler().fit_transform(df[["y"]])  # expect
        past, rest = series[:800], series[800:]
        print(r2_score(rest, ARIMA(past, order=(1, 0, 0)).fit().forecast(len(rest))))
    """
    check("fit-before-split", code)


@pytest.mark.parametrize(
    "smoothed",
    [
        'signal.savgol_filter(df["a"], 11, 2)  # expect',
        'signal.filtfilt(b, a, df["a"].values)  # expect',
        'ndimage.gaussian_filter1d(df["a"], sigma=2)  # expect',
        'sm.tsa.seasonal_decompose(df["a"], period=7).trend  # expect',
        'sm.tsa.seasonal_decompose(df["a"], period=7, two_sided=False).trend',
        'signal.lfilter(b, a, df["a"])',
        'signal.savgol_filter(df[["a", "b", "c"]], 3, 1).mean(axis=1)',
    ],
)
def test_smoothing(smoothed):
    model = 'Ridge().fit(df[["f"]][:800], df["y"][:800]).score(df[["f"]][800:], df["y"][800:])'
    check("future-feature", 'df = df.sort_values("date")', f'df["f"] = {smoothed}', model)
