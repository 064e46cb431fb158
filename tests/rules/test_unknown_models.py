"""Mistakes around models, steps and loaders that no entry describes."""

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
    code = """from depot import Vocabulary
step = Vocabulary()
X_train = step.fit_transform(X_train)
X_test = step.fit_transform(X_test)  # expect"""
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
