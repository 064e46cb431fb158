"""Columns in two orders: which libraries go by position, and how the order is followed."""

import warnings

import numpy as np
import pandas as pd
import pytest
from linting import PRELUDE, expect, expect_in_project, findings

RULE = "column-order-mismatch"
START = 'df, new = pd.read_csv("loans.csv"), pd.read_csv("applicants.csv")\n'
NAMES = 'X, y, given = df[["age", "debt"]], df["late"], new[ORDER]\n'
SWAPPED, SAME = '["debt", "age"]', '["age", "debt"]'
SCALED = "step = StandardScaler()\nmodel = Ridge().fit(step.fit_transform({}), y)\n"
XGBOOST = (
    "import xgboost as xgb\nmodel = xgb.train({{}}, xgb.DMatrix({}, y))\nout = model.predict(xgb.DMatrix({}))"
)
BOOSTER = "from {0} import {1}\nout = {1}(n_estimators=5, {2}).fit(X, y).predict({3})"

SILENTLY_WRONG = [
    "out = Ridge().fit(X.values, y).predict(given.values)",
    "out = Ridge().fit(X, y).predict(given.to_numpy())",
    "out = Ridge().fit(np.array(X), y).predict(given)",
    "out = Ridge().fit(X.values, y).predict(np.column_stack([new[name] for name in ORDER]))",
    f"out = Ridge().fit(X, y).predict(pd.DataFrame(given.values, columns={SAME}))",
    "out = make_pipeline(StandardScaler(), PCA(2), Ridge()).fit(X.values, y).predict(given.values)",
    SCALED.format("X.values") + "out = model.predict(step.transform(given.values))",
    SCALED.format("X") + "out = model.predict(step.transform(given.values))",
    BOOSTER.format("lightgbm", "LGBMRegressor", "verbose=-1", "given"),
    BOOSTER.format("xgboost", "XGBRegressor", "", "given.values"),
    BOOSTER.format("catboost", "CatBoostRegressor", "silent=True, allow_writing_files=False", "given.values"),
    XGBOOST.format("X.values", "given.values"),
    "import statsmodels.api as sm\nout = sm.OLS(y, X).fit().predict(given)",
]
PROTECTED = [
    "out = Ridge().fit(X, y).predict(given)",
    "out = Ridge().fit(X.values, y).predict(given[X.columns].values)",
    "out = Ridge().fit(X.values, y).predict(given.reindex(columns=X.columns).values)",
    "out = Ridge().fit(X.values, y).predict(given[sorted(given.columns)].values)",
    "out = Ridge().fit(X.values, y).predict(given[given.columns.difference(['id'])].values)",
    "out = Ridge().fit(X.values, y).predict(given.sort_index(axis=1).values)",
    "out = make_pipeline(StandardScaler(), Ridge()).fit(X, y).predict(given)",
    SCALED.format("X") + "out = model.predict(step.transform(given))",
    BOOSTER.format("lightgbm", "LGBMRegressor", "verbose=-1", "given, validate_features=True"),
    BOOSTER.format("xgboost", "XGBRegressor", "", "given"),
    BOOSTER.format("catboost", "CatBoostRegressor", "silent=True, allow_writing_files=False", "given"),
    XGBOOST.format("X", "given"),
    XGBOOST.format("X", "given.values"),
    "import statsmodels.formula.api as smf\nout = smf.ols('late ~ age + debt', df).fit().predict(given)",
]


@pytest.mark.parametrize("code", SILENTLY_WRONG + PROTECTED)
def test_only_what_is_silently_wrong_is_reported(code):
    expect(RULE, (START + NAMES + code).replace("ORDER", SWAPPED) + "  # expect" * (code in SILENTLY_WRONG))
    expect(RULE, (START + NAMES + code).replace("ORDER", SAME))


@pytest.mark.parametrize("code", SILENTLY_WRONG + PROTECTED)
def test_the_library_agrees(code):
    for package in ("lightgbm", "xgboost", "catboost"):
        if package in code:
            pytest.importorskip(package)
    df = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 2)), columns=["age", "debt"])
    df["late"] = df["age"] - df["debt"]

    def run(order):
        names = {"df": df, "new": df}
        with warnings.catch_warnings(action="ignore"):
            exec((PRELUDE + NAMES + code).replace("ORDER", order), names)
        return names["out"]

    try:
        differs = not np.allclose(run(SAME), run(SWAPPED))
    except Exception as error:
        assert "feature" in str(error) or "at position" in str(error)
        differs = False
    assert differs == (code in SILENTLY_WRONG)


@pytest.mark.parametrize(
    "code",
    [
        "model.score(new[['debt', 'age']].values, new['late'])  # expect",
        "model.predict(pd.DataFrame({'debt': [1], 'age': [30]}).values)  # expect",
        "model.predict(pd.DataFrame([{'debt': 1, 'age': 30}]).values)  # expect",
        "model.predict(pd.DataFrame([[1, 30]], columns=['debt', 'age']).values)  # expect",
        "def ask(rows):\n    return model.predict(rows)\nask(new[['debt', 'age']].values)  # expect",
        "model.predict(new[['Age', 'debt']].rename(columns={'Age': 'age'}).values)",
        "model.predict(new[['debt', 'age']].values[:, ::-1])",
        "model.predict(new[['debt', 'age']].values[:, [1, 0]])",
        "model.predict(new[['debt', 'age']][model.feature_names_in_].values)",
        "model.predict(new[['debt', 'income']].values)",
        "model.predict(new.drop(columns='late').values)",
        "model.predict(pd.read_csv('more.csv', usecols=['debt', 'age']).values)",
        "for names in (['age', 'debt'], ['debt', 'age']):\n    Ridge().fit(df[names].values, y).predict(new[names].values)",
        "import keras\nnet = keras.Sequential([keras.layers.Dense(1)])\nnet.fit(X, y, epochs=2)\n"
        "net.predict(new[['debt', 'age']])  # expect",
        "import torch\nnet = torch.nn.Linear(2, 1)\n"
        "torch.nn.MSELoss()(net(torch.tensor(X.values)), torch.tensor(y.values)).backward()\n"
        "print(net(torch.tensor(new[['debt', 'age']].values)))  # expect",
    ],
)
def test_the_order_is_followed(code):
    expect(RULE, f"{START}X, y = df[{SAME}], df['late']\nmodel = Ridge().fit(X.values, y)\n{code}\n")


TRAIN = f"import joblib\n{START}joblib.dump(Ridge().fit(df[{SAME}], df['late']), 'model.pkl')\n"
SERVE = """\
import flask, joblib
app, model = flask.Flask("loans"), joblib.load("model.pkl")
@app.route("/", methods=["POST"])
def ask():
    body = flask.request.get_json()
"""


@pytest.mark.parametrize(
    "code",
    [
        f"model.predict(pd.DataFrame(body)[{SWAPPED}].values)  # expect",
        f"model.predict(pd.DataFrame(body)[{SWAPPED}])",
        "model.predict(np.array([[body['debt'], body['age']]]))  # expect",
        "debt, age = float(body['d']), int(body['a'])\n    row = [debt, age]\n    model.predict([row])  # expect",
        "model.predict(np.array([[body['age'], body['debt']]]))",
        "model.predict([[body['debt'], body['years']]])",
    ],
)
def test_through_a_saved_model(tmp_path, code):
    expect_in_project(RULE, tmp_path, {"train.py": TRAIN, "serve.py": f"{SERVE}    {code}\n"})


@pytest.mark.parametrize(
    ("saving", "loading"),
    [
        ("lgb.LGBMRegressor().fit(X, y).booster_", "model = lgb.Booster(model_file='model.txt')"),
        ("lgb.train({}, lgb.Dataset(X, y))", "model = lgb.Booster(model_file='model.txt')"),
        ("xgb.XGBRegressor().fit(X, y)", "model = xgb.XGBRegressor()\nmodel.load_model('model.txt')"),
    ],
)
def test_through_a_boosters_own_file(tmp_path, saving, loading):
    start = f"import lightgbm as lgb, xgboost as xgb\n{START}"
    files = {
        "train.py": f"{start}X, y = df[{SAME}], df['late']\n{saving}.save_model('model.txt')\n",
        "score.py": f"{start}{loading}\nmodel.predict(new[{SWAPPED}].values)  # expect\n",
    }
    expect_in_project(RULE, tmp_path, files)


def test_a_row_that_is_listed_by_hand_rests_on_its_names():
    code = f"{PRELUDE}{START}debt, age = 1, 30\nRidge().fit(df[{SAME}], df['late']).predict([[debt, age]])\n"
    [finding] = findings(RULE, code)
    assert (finding.severity, finding.confidence) == ("warning", "medium")
