"""The native interfaces of the boosting libraries."""

import pytest
from linting import expect

from mlmistakes_lint import check_source

START = """\
import lightgbm as lgb
import xgboost as xgb
X, y = load_wine(return_X_y=True)
"""
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y)\n"


@pytest.mark.parametrize(
    "training",
    [
        'xgb.train({}, xgb.DMatrix(X_train, label=y_train), evals=[(xgb.DMatrix(X_test, y_test), "test")], ',
        "lgb.train({}, known := lgb.Dataset(X_train, y_train), 99, [known.create_valid(X_test, y_test)], ",
    ],
)
def test_early_stopping_on_the_test_rows(training):
    fit = f"model = {training}early_stopping_rounds=5)  # expect\n"
    expect("tuned-on-test", START + SPLIT + fit + "print(accuracy_score(y_test, model.predict(X_test)))")


def test_folds_sliced_out_of_one_matrix():
    code = """\
whole = xgb.DMatrix(StandardScaler().fit_transform(X), y)  # expect
for known, held in KFold().split(X):
    print(accuracy_score(y[held], xgb.train({}, whole.slice(known)).predict(whole.slice(held))))
"""
    expect("fit-before-cv", START + code)
    expect("train-test-overlap", START + code.replace("  # expect", ""))


@pytest.mark.parametrize(
    "training",
    [
        "catboost.train(catboost.Pool(X_train, y_train), {}, eval_set=catboost.Pool(X_test, y_test))",
        'lgb.train({"early_stopping": 5}, lgb.Dataset(X_train, y_train), valid_sets=[lgb.Dataset(X_test, y_test)])',
    ],
)
def test_native_training_that_stops_on_the_test_rows(training):
    expect(
        "tuned-on-test",
        f"""
        import catboost
        X_train, X_test, y_train, y_test = train_test_split(*load_wine(return_X_y=True))
        model = {training}  # expect
        print(accuracy_score(y_test, model.predict(X_test)))
        """,
    )


def test_a_model_may_be_loaded_on_one_branch():
    code = """\
import catboost
model = catboost.CatBoostRegressor()
if input():
    model.load_model("model.cbm")
model.predict([[1]])
"""
    assert not check_source(code).notices
