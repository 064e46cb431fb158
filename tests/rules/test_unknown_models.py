"""Mistakes around models, steps and loaders that no entry describes."""

import pytest
from linting import PRELUDE, expect, findings

from mlmistakes_lint import check_source

SPLIT = """
X, y = load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y)
"""


def test_a_model_fitted_on_what_is_called_the_test_set_is_a_guess():
    code = """
from depot import fetch
X_train, y_train, X_test, y_test = fetch()
model = SVC().fit(X_test, y_test)
print(model.score(X_test, y_test))
"""
    assert [each.confidence for each in findings("fit-on-test", PRELUDE + code)] == ["medium"]
    expect("fit-on-test", code.replace("fit(X_test, y_test)", "fit(X_train, y_train)"))
    expect("fit-on-test", code.replace("= fetch()", "= fetch()\nX_test, y_test = X_train, y_train"))


def test_names_tell_a_fit_on_the_test_side_from_sides_that_are_swapped_throughout():
    both = "print(model.score(X_train, y_train), model.score(X_test, y_test))"
    expect("fit-on-test", f"{SPLIT}model = SVC().fit(X_test, y_test)  # expect\n{both}")
    swapped = SPLIT.replace("X_train, X_test, y_train, y_test", "X_test, X_train, y_test, y_train")
    expect("fit-on-test", f"{swapped}model = SVC().fit(X_train, y_train)\n{both}")


def test_a_fit_on_the_test_side_that_keeps_some_of_it_for_validation():
    code = """import keras
model = keras.Sequential()
model.fit(X_test, y_test, validation_split=0.2)  # expect
print(model.evaluate(X_test, y_test))"""
    expect("fit-on-test", SPLIT + code)


def test_the_own_score_of_a_model_that_the_project_writes():
    code = """class Forest:
    def fit(self, X, y):
        self.trees = grow(X, y)
    def predict(self, X):
        return vote(self.trees)
    def score(self, X, y):
        return concordance(self.trees)
model = Forest()
model.fit(X, y)
print(model.score(X_test, y_test))  # expect"""
    expect("train-test-overlap", SPLIT + code)


def test_an_unknown_step_is_fitted_again_where_no_model_is_seen():
    code = """from depot import Vocabulary, classify
step = Vocabulary()
X_train = step.fit_transform(X_train)
X_test = step.fit_transform(X_test)  # expect
print(accuracy_score(y_test, classify(X_test)))"""
    expect("fit-on-test", SPLIT + code)


def test_an_unknown_classifier_predicts_classes():
    code = """from depot import TreeClassifier
from sklearn.metrics import roc_auc_score
model = TreeClassifier()
model.fit(X_train, y_train)
print(roc_auc_score(y_test, model.predict(X_test)))"""
    assert [each.confidence for each in findings("auc-on-labels", PRELUDE + SPLIT + code)] == ["medium"]
    expect("auc-on-labels", SPLIT + code.replace("TreeClassifier", "Ranker"))


def test_the_names_of_attributes_and_of_probabilities_show_swapped_arguments():
    code = """from sklearn.metrics import roc_auc_score
class Benchmark:
    def judge(self, y_proba):
        roc_auc_score(self.labels, y_proba)
        return roc_auc_score(y_proba, self.labels)  # expect"""
    expect("swapped-metric-arguments", code)


def test_dask_splits_as_scikit_learn_does():
    code = "model = SVC().fit(X, y)\nprint(model.score(X_test, y_test))  # expect"
    expect("train-test-overlap", "from dask_ml.model_selection import train_test_split" + SPLIT + code)


def test_a_model_of_a_dataset_that_catboost_ships_is_traced():
    code = """from catboost import CatBoostRegressor, Pool, datasets
from catboost.text_processing import Dictionary
old, new = datasets.adult()
Dictionary().fit(old["job"])
model = CatBoostRegressor().fit(Pool(old[["age"]], old["hours"]))
print(model.eval_metrics(Pool(new[["age"]], new["hours"]), ["RMSE"]))"""
    models = check_source(code).models
    assert (models.found, models.traced) == (1, 1)


def test_a_test_set_that_a_filter_takes_from_a_table_called_train():
    code = """
train = pd.read_csv("rows.csv")
X_train, X_test = train[train["set"] == 0], train[train["set"] == 1]
model = SVC().fit(X_test[["a"]], X_test["y"])  # expect
print(model.score(X_test[["a"]], X_test["y"]))"""
    expect("fit-on-test", code)
    expect("fit-on-test", code.replace("X_test[", "train[").replace("  # expect", ""))


def test_what_a_model_predicts_comes_before_rows_from_unknown_code():
    code = """from depot import observed
from sklearn.metrics import r2_score
def judge(model, rows):
    predicted = model.predict(rows)
    return r2_score(predicted, observed(rows))  # expect"""
    expect("swapped-metric-arguments", code)


def test_the_test_set_of_a_mode_that_trains_anew_is_no_untouched_set():
    code = """import sys
import optuna
def run(train, test):
    def objective(trial):
        model = SVC(C=trial.suggest_float("C", 0.01, 100)).fit(train[["a"]], train["y"])
        return model.score(test[["a"]], test["y"])
    study = optuna.create_study()
    study.optimize(objective)
    print(SVC(**study.best_params).fit(train[["a"]], train["y"]).score(test[["a"]], test["y"]))
if sys.argv[1] == "random":
    train, test = train_test_split(pd.read_csv("rows.csv"))
if sys.argv[1] == "fixed":
    run(pd.read_csv("train.csv"), pd.read_csv("test.csv"))
else:
    run(train, test)"""
    assert findings("tuned-on-test", PRELUDE + code)


def test_a_network_of_a_graph_is_evaluated_on_the_rows_that_it_trains_on():
    code = """import torch
from torch import nn
X, y = load_wine(return_X_y=True)
known, hidden = train_test_split(np.arange(len(y)))
net = nn.Sequential(nn.Dropout(), nn.Linear(13, 3))
optimizer = torch.optim.Adam(net.parameters())
for epoch in range(100):
    optimizer.zero_grad()
    nn.functional.cross_entropy(net(X)[known], y[known]).backward()
    optimizer.step()
    with torch.no_grad():
        out = net(X)  # expect
    print(accuracy_score(y[hidden], out.argmax(1)[hidden]))"""
    expect("missing-eval-mode", code)
    expect("missing-eval-mode", code.replace("[hidden]", "[known]").replace("  # expect", ""))


def test_a_class_within_which_the_rows_are_lost_is_a_model_itself():
    code = """from depot import batches
class Boosted:
    def fit(self, X, y):
        self.stage = Ridge().fit(*batches())
    def predict(self, X):
        return self.stage.predict(batches())
model = Boosted()
model.fit(X, y)
print(accuracy_score(y_test, model.predict(X_test)))  # expect"""
    expect("train-test-overlap", SPLIT + code)
    expect("train-test-overlap", SPLIT + code.replace("fit(X, y)", "fit(X_train, y_train)")[:-10])


def test_filling_a_tensor_with_ones_clears_no_gradients():
    code = """import torch
net, seen = torch.nn.Linear(2, 1), torch.zeros(1)
optimizer = torch.optim.SGD(net.parameters(), lr=0.01)
for x in torch.rand(9, 2):
    seen.fill_(1)
    net(x).sum().backward()
    optimizer.step()  # expect"""
    expect("missing-zero-grad", code)
    expect("missing-zero-grad", code.replace("seen.fill_(1)", "net.weight.grad.fill_(0)")[:-10])


@pytest.mark.parametrize(
    "use",
    [
        "permutation_importance(model, X_test, y_test)",
        "xx, yy = np.meshgrid(range(9), range(9))\nmodel.predict(np.stack([xx.ravel(), yy.ravel()], axis=1))",
        "_, held = next(KFold().split(X_test))\nmodel.score(_safe_indexing(X_test, held), y_test[held])",
    ],
)
def test_uses_that_leave_a_model_traced(use):
    imports = (
        "from sklearn.inspection import permutation_importance\nfrom sklearn.utils import _safe_indexing"
    )
    code = f"{PRELUDE}{imports}{SPLIT}model = SVC().fit(X_train, y_train)\n{use}"
    assert check_source(code).models.traced == 1


def test_a_step_of_feature_engine_that_adds_columns_keeps_the_target():
    code = """from feature_engine.creation import MathFeatures
df = pd.read_csv("rows.csv")
make_pipeline(MathFeatures(["a", "b"], "sum"), SVC()).fit(df, df["y"])  # expect"""
    expect("target-as-feature", code)


def test_a_split_within_a_fit_of_the_training_side_is_no_test():
    code = """class Calibrated:
    def fit(self, X, y):
        first, second, known, hidden = train_test_split(X, y)
        print(SVC().fit(first, known).score(second, hidden))
Calibrated().fit(StandardScaler().fit_transform(X_train), y_train)"""
    expect("fit-before-split", SPLIT + code)
    on_all = code.replace("(X_train), y_train)", "(X), y)  # expect")
    expect("fit-before-split", "X, y = load_wine(return_X_y=True)\n" + on_all)
