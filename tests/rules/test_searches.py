import pytest
from linting import PRELUDE, expect, findings

IMPORTS = """\
import optuna
from functools import partial
from scipy.stats import loguniform, randint, uniform
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LassoCV, LogisticRegressionCV, RidgeCV
from sklearn.model_selection import ParameterGrid, RandomizedSearchCV, RepeatedKFold, validation_curve
from sklearn.pipeline import Pipeline
from skopt import BayesSearchCV
from skopt.space import Real
X, y = load_wine(return_X_y=True)
"""


def programs(text):
    return [IMPORTS + program.strip("\n") + "\n" for program in text.split("\n---\n")]


NARROW = """
GridSearchCV(RandomForestClassifier(), {"n_estimators": [100, 200], "max_depth": [3, 4]})  # expect
---
GridSearchCV(RandomForestClassifier(), {"n_estimators": [100, 300], "min_child_weight": [1, 2]})
---
GridSearchCV(SVC(), {"C": [0.1, 0.3], "gamma": ["scale", 0.1, 0.2]})
GridSearchCV(Ridge(), {"alpha": [0, 0.1, 0.2]})
GridSearchCV(RandomForestClassifier(), {"n_estimators": [100]})
---
grid = dict(
    C=[1, 2],  # expect
    gamma=np.logspace(-3, 0, 4),
)
GridSearchCV(SVC(), param_grid=grid)
---
grid = {}
grid["n_estimators"] = range(100, 200, 10)  # expect
GridSearchCV(RandomForestClassifier(), grid)
---
trees = [int(n) for n in np.linspace(100, 150, 5)]
grid = {"n_estimators": trees}  # expect
RandomizedSearchCV(RandomForestClassifier(), param_distributions=grid)
---
GridSearchCV(Ridge(), {"alpha": np.arange(1, 2, 0.001)})  # expect
GridSearchCV(RandomForestClassifier(), {"n_estimators": range(5000, 9000)})  # expect
---
grid = [
    {"kernel": ["linear"], "C": [0.1, 1, 10]},
    {"kernel": ["rbf"], "C": [1, 2]},  # expect
]
GridSearchCV(SVC(), grid)
---
GridSearchCV(SVC(), [{"C": [1, 2]}, {"C": [100, 200], "degree": [2, 3]}])
---
models = {
    "ridge": {"model": Ridge(), "grid": {"alpha": [1, 2]}},  # expect
    "svm": {"model": SVC(), "grid": {"C": [1, 20]}},
}
for name, each in models.items():
    GridSearchCV(each["model"], each["grid"]).fit(X, y)
---
RandomizedSearchCV(SVC(), {"C": uniform(1, 0.5)})  # expect
RandomizedSearchCV(Ridge(), {"alpha": uniform(loc=1, scale=2)})
RandomizedSearchCV(RandomForestClassifier(), {"n_estimators": randint(100, 150)})  # expect
RandomizedSearchCV(LogisticRegression(), {"C": loguniform(1e-3, 1e3)})
---
BayesSearchCV(SVC(), {"C": Real(1, 2)})  # expect
BayesSearchCV(Ridge(), {"alpha": (1.0, 2.0, "log-uniform")})  # expect
---
RidgeCV(alphas=[14.5, 15, 15.5])  # expect
LogisticRegressionCV(Cs=10)
LassoCV(alphas=[0.001, 0.1])
---
GridSearchCV(Ridge(), {"alpha": [0.01, 1, 100]}).fit(X, y)
RidgeCV([14.5, 15, 15.5])
---
GridSearchCV(SVC(), {"C": [1, 2]}).fit(X, y)  # expect
GridSearchCV(SVC(), {"C": [0.01, 100]}).fit(X, y)
---
GridSearchCV(LogisticRegression(), {"C": [0.01, 100]}).fit(X, y)
GridSearchCV(SVC(), {"C": [1, 2]}).fit(X, y)  # expect
---
grid = {"C": [0.01, 100]}
GridSearchCV(SVC(), grid).fit(X, y)
grid["C"] = [1, 2]
GridSearchCV(SVC(), grid).fit(X, y)
---
for c in [0.01, 1, 100]:
    print(cross_val_score(SVC(C=c), X, y))
GridSearchCV(SVC(), {"C": [1, 2]})
---
validation_curve(SVC(), X, y, param_name="C", param_range=np.logspace(-2, 2, 5))
GridSearchCV(SVC(), {"C": [1, 2]})
---
pipe = Pipeline([("scale", StandardScaler()), ("boost", GradientBoostingRegressor())])
GridSearchCV(pipe, {"boost__alpha": [0.8, 0.9]})
GridSearchCV(pipe, {"boost__learning_rate": [0.1, 0.15]})  # expect
---
def tune(model, grid):
    return GridSearchCV(model, grid).fit(X, y)
tune(SVC(), {"C": [1, 2]})  # expect
---
unused = {"n_estimators": [40, 50]}
---
for settings in ParameterGrid({"C": [1, 2]}):  # expect
    SVC(**settings).fit(X, y)
---
def objective(trial):
    penalty = trial.suggest_float("svc_penalty", 1, 2)  # expect
    discount = trial.suggest_float("gamma", 0.9, 0.99)
    return cross_val_score(SVC(C=penalty), X, y).mean()
optuna.create_study().optimize(objective, n_trials=20)
---
def objective(trial):
    settings = {
        "n_estimators": trial.suggest_int("n_estimators", low=100, high=200),  # expect
        "max_depth": trial.suggest_int("max_depth", 3, 5),
        "learning_rate": trial.suggest_float("learning_rate", 1e-3, 0.3, log=True),
    }
---
def build(hp):
    rate = hp.Choice("learning_rate", values=[0.001, 0.002])  # expect
    units = hp.Int("units", min_value=32, max_value=64)
"""


@pytest.mark.parametrize("code", programs(NARROW))
def test_narrow_grid(code):
    expect("narrow-grid", code)


@pytest.mark.parametrize(
    ("entry", "offered"),
    [
        ('{"n_estimators": [40, 50, 60]}', "[10, 100, 1000]"),
        ("dict(C=np.linspace(1, 2, 5))", "[0.01, 0.1, 1, 10, 100]"),
        ('{"learning_rate": (0.01, 0.02)}', "[0.001, 0.01, 0.1]"),
    ],
)
def test_a_wider_grid_is_offered_and_is_the_fix(entry, offered):
    [found] = findings("narrow-grid", f"{PRELUDE}GridSearchCV(model, {entry})\n")
    assert offered in found.message
    assert [edit.text for edit in found.fix.edits] == [offered]


def test_a_list_that_other_code_may_use_is_not_rewritten():
    [found] = findings("narrow-grid", PRELUDE + "tried = [1, 2]\nGridSearchCV(SVC(), {'C': tried})\n")
    assert found.fix is None


def test_a_unit_test_may_keep_its_grid_tiny():
    code = PRELUDE + "def test_search():\n    assert GridSearchCV(SVC(), {'C': [1, 2]})\n"
    assert findings("narrow-grid", code.replace("test_search", "search"), "tune.py")
    assert not findings("narrow-grid", code, "test_tune.py")


OVERSIZED = """
GridSearchCV(SVC(), {"a": range(10), "b": range(10), "c": range(10)})
RandomizedSearchCV(SVC(), {"a": range(100), "b": range(100)})
---
GridSearchCV(SVC(), {"a": range(10), "b": range(10), "c": range(11)})  # expect
---
GridSearchCV(SVC(), [{"a": range(600)}, {"b": range(600)}])  # expect
GridSearchCV(SVC(), [{"a": range(60)}, {"b": range(60)}])
---
GridSearchCV(SVC(), {"a": np.arange(1, 500), "b": np.logspace(-2, 2, 5), "c": unknown})  # expect
---
grid = {"a": list(range(3000))}
GridSearchCV(SVC(), grid)  # expect
"""


@pytest.mark.parametrize("code", programs(OVERSIZED))
def test_oversized_grid(code):
    expect("oversized-grid", code)


@pytest.mark.parametrize(
    ("cv", "fits"),
    [
        ("None", "10,000"),
        ("3", "6,000"),
        ("GroupShuffleSplit()", "10,000"),
        ("ShuffleSplit()", "20,000"),
        ("RepeatedKFold(n_splits=4, n_repeats=2)", "16,000"),
    ],
)
def test_the_fits_are_counted(cv, fits):
    code = f"{PRELUDE}{IMPORTS}GridSearchCV(SVC(), {{'a': range(40), 'b': range(50)}}, cv={cv})\n"
    [found] = findings("oversized-grid", code)
    assert f"2,000 candidates, which is {fits} fits" in found.message


@pytest.mark.parametrize(
    "objective", ["objective", "lambda trial: objective(trial, 1)", "partial(objective, degree=1)"]
)
def test_a_study_chooses_by_what_its_objective_returns(objective):
    code = f"""{IMPORTS}
X_train, X_test, y_train, y_test = train_test_split(X, y)
def objective(trial, degree=3):
    model = SVC(C=trial.suggest_float("C", 0.01, 100), degree=degree).fit(X_train, y_train)
    return model.score(X_test, y_test)  # expect
study = optuna.create_study(direction="maximize")
study.optimize({objective}, n_trials=50)
print(SVC(**study.best_params).fit(X_train, y_train).score(X_test, y_test))
"""
    expect("tuned-on-test", code)


@pytest.mark.parametrize(
    ("scoring", "report", "wrong"),
    [
        ("", "recall_score(y_test, search.predict(X_test))", True),
        ("", "roc_auc_score(y_test, search.best_estimator_.decision_function(X_test))", True),
        ("", "accuracy_score(y_test, search.predict(X_test))", False),
        ("scoring='f1_macro'", "accuracy_score(y_test, search.predict(X_test))", True),
        ("scoring='f1_macro'", "search.best_estimator_.score(X_test, y_test)", True),
        ("scoring='f1_macro'", "search.score(X_test, y_test)", False),
        ("scoring='f1_macro'", "f1_score(y_test, search.predict(X_test))", False),
        ("scoring='f1_macro'", "classification_report(y_test, search.predict(X_test))", False),
        ("scoring=make_scorer(recall_score)", "accuracy_score(y_test, search.predict(X_test))", True),
        ("scoring=make_scorer(recall_score)", "recall_score(y_test, search.predict(X_test))", False),
        ("scoring=own", "accuracy_score(y_test, search.predict(X_test))", False),
        ("scoring='neg_log_loss'", "accuracy_score(y_test, search.predict(X_test))", False),
        ("scoring='neg_mean_squared_error'", "r2_score(y_test, search.predict(X_test))", False),
        ("", "recall_score(y_test, search.predict(X_test)), search.score(X_test, y_test)", False),
    ],
)
def test_metric_mismatch(scoring, report, wrong):
    code = f"""{IMPORTS}
from sklearn.metrics import classification_report, f1_score, make_scorer, r2_score
from sklearn.metrics import recall_score, roc_auc_score
X_train, X_test, y_train, y_test = train_test_split(X, y)
search = GridSearchCV(SVC(), {{"C": [1, 10]}}, {scoring}){"  # expect" if wrong else ""}
search.fit(X_train, y_train)
print({report})
"""
    expect("metric-mismatch", code)


SHAPES = """
GridSearchCV(MLPClassifier(), {"hidden_layer_sizes": [(8,), (8, 8)]})  # expect
---
pipe = make_pipeline(StandardScaler(), MLPClassifier())
grid = {"mlpclassifier__hidden_layer_sizes": [8, 64]}  # expect
GridSearchCV(pipe, {**grid, "mlpclassifier__learning_rate": ["constant", "adaptive"]})
---
GridSearchCV(MLPClassifier(), {"hidden_layer_sizes": [8, 64], "learning_rate_init": [0.001, 0.01]})
---
GridSearchCV(MLPClassifier(), {"learning_rate_init": [0.001, 0.01]})
GridSearchCV(MLPClassifier(), {"hidden_layer_sizes": [8, 64]})
---
GridSearchCV(MLPClassifier(solver="lbfgs"), {"hidden_layer_sizes": [8, 64]})
GridSearchCV(MLPClassifier(), {"hidden_layer_sizes": [8], "alpha": [0.01, 1]})
GridSearchCV(RandomForestClassifier(), {"max_leaf_nodes": [8, 64]})
---
from torch import nn
def objective(trial):
    return nn.Linear(4, trial.suggest_int("n_units", 8, 256))  # expect
---
from torch import nn
def objective(trial):
    return nn.Linear(4, trial.suggest_int("n_units", 8, 256)), trial.suggest_float("lr", 1e-4, 0.1)
"""


@pytest.mark.parametrize("code", programs(SHAPES))
def test_architecture_over_learning_rate(code):
    expect("architecture-over-learning-rate", "from sklearn.neural_network import MLPClassifier\n" + code)


@pytest.mark.parametrize(
    ("option", "rows", "wrong"),
    [
        ("parser.add_argument('--out')", "pd.read_csv('big.csv')", True),
        ("parser.add_argument('--max-rows')", "pd.read_csv('big.csv')", False),
        ("parser.add_argument('-n')", "pd.read_csv('big.csv', nrows=parser.parse_args().n)", False),
        ("parser.add_argument('-n')", "pd.read_csv('big.csv').sample(parser.parse_args().n)", False),
        ("parser.add_argument('--out')", "pd.read_csv('big.csv').sample(frac=1)", True),
        ("parser.add_argument('--out')", "load_wine(as_frame=True).frame", False),
        ("pass", "pd.read_csv('big.csv')", False),
    ],
)
def test_no_sample_option(option, rows, wrong):
    code = f"""
import argparse
parser = argparse.ArgumentParser()
{option}
df = {rows}
GridSearchCV(SVC(), {{"C": [1, 10]}}).fit(df.drop(columns="y"), df["y"]){"  # expect" if wrong else ""}
"""
    expect("no-sample-option", code)


@pytest.mark.parametrize("cv", ["LeaveOneOut()", "LeavePOut(2)", "LeavePGroupsOut(2)"])
def test_fits_are_not_counted_where_the_rows_decide_the_folds(cv):
    grid = '{"C": list(range(1, 51)), "degree": list(range(40))}'
    [found] = findings(
        "oversized-grid", f"from sklearn.model_selection import *\nGridSearchCV(SVC(), {grid}, cv={cv})"
    )
    assert "2,000 candidates, each a fit or more" in found.message
