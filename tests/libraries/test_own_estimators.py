from textwrap import dedent

import pytest
from linting import PRELUDE

from mlmistakes_lint import check_source
from mlmistakes_lint.findings import Models

DATA = """
import vendor
df = pd.read_csv("a.csv")
X, y = df.drop(columns="y"), df["y"]
A, B, a, b = train_test_split(X, y)
"""


def model(signature="X, y", fit="self.w = X.T @ y", predict="vendor.apply(self.w)", bases=""):
    return dedent(f"""
        from sklearn.base import BaseEstimator
        class Own({bases}):
            def fit(self, {signature}):
                {fit}
                return self
            def predict(self, X):
                return {predict}
            def fit_predict(self, X, y):
                return vendor.both(X, y)
    """)


def checked(code, **options):
    report = check_source(PRELUDE + DATA + code, **options)
    assert not report.notices
    return report


def found(code):
    return [(each.rule, each.confidence) for each in checked(code).findings]


@pytest.mark.parametrize(
    "code",
    [
        model() + "Own().fit(A, a).predict(B)",
        model() + "Own().fit(y=a, X=A).predict(X=B)",
        model() + "Own().fit_predict(A, a)",
        model("X, treatment, y") + "Own().fit(A, A['t'], a).predict(B)",
        model("X", "self.w = vendor.solve(X)", bases="BaseEstimator") + "Own().fit(A).predict(B)",
        model(fit="self.m = vendor.Net().fit(X, y)") + "Own().fit(A, a).predict(B)",
        model(fit="self.m = Ridge().fit(X, y)", predict="self.m.predict(vendor.f(X))")
        + "Own().fit(A, a).predict(B)",
    ],
)
def test_a_class_learns_from_the_rows_that_it_is_handed(code):
    assert checked(code).models == Models(1, 1)


def test_a_lone_table_may_be_split_inside():
    code = model("data", "self.w = vendor.solve(data)") + "Own().fit(df).predict(df)"
    assert checked(code).models == Models(1, 0)


def test_a_mistake_around_it_is_sure():
    use = "print(accuracy_score(b, Own().fit(X, y).predict(B)))"
    assert found(model() + use) == [("train-test-overlap", "high")]


def test_a_fit_that_only_its_predictions_show_is_judged_too():
    code = model(fit="self.m = Ridge().fit(X, y)") + "print(accuracy_score(b, Own().fit(B, b).predict(B)))"
    assert ("fit-on-test", "high") in found(code)


@pytest.mark.parametrize(("cv", "is_a_mistake"), [("2", True), ("'prefit'", False), ("vendor.CV", False)])
def test_a_calibrator_with_folds_trains_its_model_anew(cv, is_a_mistake):
    code = f"""
        from sklearn.calibration import CalibratedClassifierCV
        print(CalibratedClassifierCV(SVC().fit(A, a), cv={cv}).fit(B, b).score(B, b))
    """
    assert (("fit-on-test", "high") in found(dedent(code))) == is_a_mistake


def test_it_may_pick_its_own_columns():
    use = "A, B = train_test_split(df)\nprint(accuracy_score(B['y'], Own().fit(A, A['y']).predict(B)))"
    assert found(model() + use) == []


def test_the_models_within_an_algorithm_prove_nothing():
    ensemble = """
        class Ensemble:
            def fit(self, X, y):
                self.scaler = StandardScaler().fit(X)
                self.member = Own().fit(self.scaler.transform(X) if vendor.flag(0) else X, y)
                return self
            def predict(self, X):
                return self.member.predict(self.scaler.transform(X) if vendor.flag(0) else X)
        print(accuracy_score(b, Ensemble().fit(A, a).predict(B)))
    """
    assert [rule for rule, confidence in found(model() + dedent(ensemble)) if confidence == "high"] == []


def test_a_step_gives_the_rows_that_it_gets():
    code = """
        class Coder:
            def fit(self, X):
                return self
            def transform(self, X):
                return vendor.encode(len(X))
        coder = Coder().fit(A)
        Ridge().fit(coder.transform(A), a).score(coder.transform(B), b)
    """
    assert checked(dedent(code)).models == Models(1, 1)


@pytest.mark.parametrize(
    "holder",
    [
        "collections.namedtuple('Sides', 'train, test')",
        "collections.namedtuple('Sides', ['train', 'test'])",
        "Bunch",
    ],
)
def test_a_record_keeps_its_fields(holder):
    code = f"""
        import collections
        from sklearn.utils import Bunch
        sides = {holder}(train=A, test=B)
        Ridge().fit(sides.train, a).score(sides.test, b)
    """
    assert checked(dedent(code)).models == Models(1, 1)


def test_a_scaler_that_runs_along_each_row_learns_nothing_of_others():
    code = """
        X_train = np.loadtxt("train.txt").T
        X_test = np.loadtxt("test.txt").T
        scaled = [StandardScaler().fit_transform(X.T).T for X in (X_train, X_test)]
        Ridge().fit(scaled[0], a).score(scaled[1], b)
    """
    assert found(dedent(code)) == []


def test_a_network_is_handed_its_inputs_in_a_dict():
    code = """
        import torch
        net = torch.nn.Linear(4, 1)
        def inputs(rows):
            return {"main": [] if vendor.flag(rows) else torch.tensor(rows)}
        net(inputs(A)).sum().backward()
        net(inputs(B))
    """
    assert checked(dedent(code)).models == Models(1, 1)


def test_the_built_in_eval_makes_no_network():
    code = "made = eval(input())(**vendor.settings)\nmade.train()"
    assert checked(code).models == Models(0, 0)
