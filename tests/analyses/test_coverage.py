import json
from textwrap import dedent

import pytest
from leaky import run_linter
from linting import PRELUDE

from mlmistakes_lint import check, check_source
from mlmistakes_lint.findings import Models

LOAD = 'import vendor\ndf = pd.read_csv("a.csv")\nX, y = df.drop(columns="y"), df["y"]\n'
SPLIT = "A, B, a, b = train_test_split(X, y)\n"
FIT = "model = Ridge().fit(A, a)\n"
SCORE = "model.score(B, b)\n"
VIEW = "import hopsworks\nview = hopsworks.login().get_feature_store().get_feature_view('sales')\n"
TRIMMED = "if vendor.p: B = {}\nif vendor.q: B = B[B.u > 1]\nif vendor.r: B = B[B.v > 1]\n"


def counted(code):
    report = check_source(PRELUDE + LOAD + dedent(code), select=["untraced-model"])
    assert not report.notices
    assert len(report.findings) == report.models.found - report.models.traced
    return report.models, " ".join(finding.message for finding in report.findings)


@pytest.mark.parametrize(
    ("code", "found"),
    [
        (SPLIT + FIT + SCORE, 1),
        ("cross_val_score(make_pipeline(StandardScaler(), Ridge()), X, y)", 1),
        ("GridSearchCV(SVC(), {'C': [1, 2]}).fit(X, y)", 1),
        ("Ridge().fit(X, y).score(X, y)", 1),
        ("Ridge().fit(X[:160], y[:160]).score(X[120:], y[120:])", 1),
        ("Ridge().fit(X[:-40], y[:-40]).score(X[-40:], y[-40:])", 1),
        ("Ridge().fit(X, y).predict(pd.read_csv('b.csv'))", 1),
        ("X = vendor.clean(X)\n" + SPLIT + FIT + SCORE, 1),
        (SPLIT + FIT + SCORE + "model.fit(X, y)", 2),
        (SPLIT + "for model in (Ridge(), SVC()):\n    model.fit(A, a).score(B, b)", 1),
        ("step = vendor.Scaler()\nstep.fit(X)\nstep.transform(X)", 0),
        ("from sklearn.cluster import KMeans\nKMeans().fit(X)\nStandardScaler().fit(X)", 0),
        ("vendor.Net().train()\nvendor.TextClassifier().train(vendor.mode)", 0),
        ("queue = vendor.Queue(df)\nqueue.learn('x')\nvendor.create_model('resnet')", 0),
        ("meters = vendor.Meters()\ntrain_error = meters.error\ntrain_error(X, y)", 0),
        (
            "from joblib import Parallel, delayed\n"
            "def one(A, a, B, b):\n    return Ridge().fit(A, a).score(B, b)\n"
            "Parallel()(delayed(one)(X.iloc[i], y.iloc[i], X.iloc[j], y.iloc[j])\n"
            "           for i, j in KFold().split(X))",
            1,
        ),
        (
            "old = df.loc['2020-03-01 00:00':'2020-03-09 11:00']\n"
            "new = df.loc['2020-03-09 12:00':'2020-03-20 00:00']\n"
            "Ridge().fit(old[['u']], old.y).score(new[['u']], new.y)",
            1,
        ),
        (
            "import tensorflow as tf\nfor i, j in KFold().split(X):\n"
            "    Ridge().fit(tf.gather(X, i), tf.gather(y, i)).score(tf.gather(X, j), tf.gather(y, j))",
            1,
        ),
        (
            "from sklearn.datasets import make_regression\n"
            "A, a, _ = make_regression(coef=True)\nB, b, _ = make_regression(coef=True)\n" + FIT + SCORE,
            1,
        ),
        (
            "import keras\n" + SPLIT + "model = keras.models.clone_model(keras.Sequential())\n"
            "model.fit(A, a)\nmodel.evaluate(B, b)",
            1,
        ),
        (VIEW + "A, B, a, b = view.train_test_split(test_size=0.3)\n" + FIT + SCORE, 1),
        (VIEW + "A, _, B, a, _, b = view.train_validation_test_split(0.1, 0.3)\n" + FIT + SCORE, 1),
        (
            "old, new = df[~df.year.between(3, 5) & (df.k == 1)], df[df.year.between(3, 5) & (df.k == 1)]\n"
            "Ridge().fit(old[['u']], old.y).score(new[['u']], new.y)",
            1,
        ),
        (SPLIT + TRIMMED.format("B[:50]") + FIT + SCORE, 1),
        ("def test_it():\n    assert Ridge().fit(X, y)", 0),
    ],
)
def test_traced(code, found):
    assert counted(code)[0] == Models(found, found)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (SPLIT + "B = vendor.enrich(B)\n" + FIT + SCORE, ["`vendor.enrich(B)`", "`transformers`"]),
        ("Ridge().fit(X[:180], y[:180]).score(X[-100:], y[-100:])", ["`X[-100:]`"]),
        ("X = vendor.Norm().fit_transform(X)\n" + SPLIT + FIT + SCORE, ['`transformers = ["vendor.Norm"]`']),
        (
            "for a, b in vendor.Folds().split(X):\n"
            "    Ridge().fit(X.iloc[a], y.iloc[a]).score(X.iloc[b], y.iloc[b])",
            ["`X.iloc[b]`"],
        ),
        ("A, B, a, b = vendor.part(X, y)\n" + FIT + SCORE, ["`vendor.part(X, y)`", "`splitters = "]),
        ("A, a = vendor.get(1)\nB, b = vendor.get(2)\n" + FIT + SCORE, ["vendor.get(1)", "`library.loader"]),
        (
            SPLIT + "model = vendor.Net()\nmodel.fit(A, a)\n" + SCORE,
            ["the class `vendor.Net`", "`library.model"],
        ),
        ("def run(learner):\n    learner.fit(X, y)", ["comes from `learner`", "call its function"]),
        (VIEW + "A, B, a, b = view.train_test_split(test_start='2020')\n" + FIT + SCORE, ["not followed"]),
        (SPLIT + TRIMMED.format("vendor.mix(B)") + FIT + SCORE, ["its judging rows"]),
        (
            "import lightning\nlightning.Trainer().fit(vendor.pick(), vendor.batches())",
            ["`vendor.pick()` is not seen to be of a class of the project"],
        ),
        (
            "X_train, X_test, y_train, y_test = X[:-40], X[-40:], y[:-40], y[-40:]\n"
            "Ridge().fit(X_test, y_test).predict(X_test)",
            ["trained on test rows"],
        ),
        (
            "import keras\nloss = keras.Sequential().train_on_batch(X, y)\nvendor.track(loss)",
            ["nothing is seen to score it"],
        ),
        ("Ridge().fit(X[df.early], y[df.early]).score(X[df.late], y[df.late])", ["apart"]),
        ("vendor.train_model(df)", ["`vendor.train_model(df)`", "does not know"]),
        ("trainer = vendor.Trainer(data=df)\ntrainer.train()", ["`vendor.Trainer`", "no setting"]),
        ("vendor.Net().learn(X, y)", ["`vendor.Net`", 'fit = "learn"']),
        ("vendor.Auto().train(y='y', training_frame=vendor.frame())", ["`vendor.Auto`"]),
        ("for u, v in vendor.stream():\n    vendor.TreeClassifier().learn_one(u, v)", ["TreeClassifier"]),
        ("net = vendor.Net()\nfor u, v in zip(X.values, y):\n    net.learn_one(u, v)", ["row by row"]),
        ("from auto import *\nsetup(df, target='y')\nbest = compare_models()", ["`setup(df", "no setting"]),
        ("from auto import *\nmodel = Net()\nmodel.fit(X, y)", ["`Net`", "import it by name"]),
        (
            "getattr(vendor, vendor.name)().fit(X, y)",
            ["`getattr(vendor, vendor.name)()`", "as the code runs"],
        ),
        ("A = np.array([vendor.one(n) for n in vendor.names])\n" + FIT + SCORE, ["no setting"]),
        ("vendor.train(Ridge(), X, y)", ["a model which it is handed"]),
        (SPLIT + FIT + "vendor.plot(model)", ["handed to", "no setting"]),
        ("A, B, a, b = vendor.get()\n" + FIT + SCORE, ["several sets of rows"]),
        (SPLIT + FIT + "vendor.report(model, B, b)", ["handed to `vendor.report(model, B, b)`"]),
        (SPLIT + FIT + "kept = [model.copy()]", ["nothing is seen to score it"]),
        ("def run(A, a, B, b):\n    Ridge().fit(A, a).score(B, b)", ["come from `A`"]),
        ("Ridge().fit(X[df.u > 0], y[df.u > 0]).score(X[df.v > 0], y[df.v > 0])", ["apart"]),
        ("Ridge().fit(X, y).predict(pd.read_csv(vendor.PATH))", ["not known in full"]),
    ],
)
def test_untraced_with_its_reason(code, words):
    models, message = counted(code)
    assert models == Models(1, 0)
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize(
    ("use", "found"),
    [
        ("print(model.coef_, model)", 0),
        ("def slope(line):\n    return line.coef_[0]\nslope(model)", 0),
        ("vendor.plot(model)", 1),
        ("import joblib\njoblib.dump(model, 'm.pkl')", 1),
        ("vendor.later(model.predict)", 1),
        ("eval('model.score(B, b)')", 1),
        ("if False:\n    model.score(B, b)", 1),
    ],
)
def test_a_model_is_left_out_only_if_no_use_can_judge_it(use, found):
    assert counted(SPLIT + FIT + use)[0] == Models(found, 0)


def test_a_regression_for_its_coefficients_is_left_out():
    assert counted("import statsmodels.api as sm\nprint(sm.OLS(y, X).fit().summary())")[0] == Models(0, 0)


TWO_ARMS = """
class Uplift:
    def fit(self, X, y):
        self.treated = Ridge().fit(X, y)
        self.control = Ridge().fit(X, y)
        return self

    def predict(self, X):
        return self.treated.predict(X) - self.control.predict(X)
"""


def test_the_fits_within_a_fit_method_count_where_it_is_called():
    assert counted(TWO_ARMS + SPLIT + "Uplift().fit(A, a).predict(B)")[0] == Models(1, 1)
    models, message = counted(TWO_ARMS + SPLIT + "Uplift().fit(A, a).predict(B)\nUplift().fit(A, a)")
    assert models == Models(2, 1)
    assert "the model of `Uplift().fit(A, a)`" in message


def test_an_uncalled_fit_method_counts_only_with_rows_of_its_own():
    assert counted(TWO_ARMS)[0] == Models(0, 0)
    fetching = TWO_ARMS.replace("X, y):\n", "store):\n        X, y = vendor.fetch(store)\n")
    assert counted(fetching)[0] == Models(1, 0)


def test_a_model_within_a_step_is_part_of_the_step():
    step = """
        class Filler:
            def fit(self, X):
                self.guess = Ridge().fit(X[["u"]], X["v"])
                return self

            def transform(self, X):
                return X.fillna(self.guess.intercept_)

        Filler().fit(X).transform(X)
    """
    assert counted(step)[0] == Models(0, 0)


NETWORKS = """
import torch
from torch import nn
A, B, a, b = map(torch.tensor, train_test_split(X, y))
body, head = nn.Linear(4, 4), nn.Linear(4, 1)
"""


@pytest.mark.parametrize("saved", ["body.state_dict()", "{'epoch': 3, 'weights': body.state_dict()}"])
def test_a_network_whose_weights_are_saved_is_said_to_be_saved(saved):
    loop = "for _ in range(epochs):\n    nn.MSELoss()(body(A), a).backward()\n"
    models, message = counted(f"{NETWORKS}{loop}torch.save({saved}, 'net.pt')")
    assert models == Models(1, 0)
    assert "saves it" in message


def test_the_passes_of_one_loss_are_one_model():
    loop = "for _ in range(epochs):\n    nn.MSELoss()(head(body(A)), a).backward()\nhead(body(B))"
    assert counted(NETWORKS + loop)[0] == Models(1, 1)


def test_a_pass_before_the_loop_of_another_network_is_no_training():
    loops = """
        for _ in range(epochs):
            body(A).sum().backward()
        codes = body(B).detach()
        for _ in range(epochs):
            nn.MSELoss()(head(codes), b).backward()
        head(codes)
    """
    assert counted(NETWORKS + dedent(loops))[0] == Models(2, 2)


@pytest.mark.parametrize(
    "code",
    [
        SPLIT + FIT + "from sklearn.metrics import get_scorer\nget_scorer('r2')(model, B, b)",
        SPLIT + FIT + "errors = [each - b for each in model.staged_predict(B)]",
        "Z = np.zeros((len(X), 9))\nvendor.fill(Z)\nRidge().fit(Z[:500], y[:500]).predict(Z[500:])",
        "from sklearn.datasets import fetch_openml\nX = fetch_openml('d').data\n"
        "Ridge().fit(X[X.part == 'a'], y).predict(X[X.part == 'b'])",
    ],
)
def test_rows_are_followed_through(code):
    assert counted(code)[0] == Models(1, 1)


def write(folder, **files):
    (folder / "pyproject.toml").touch()
    for name, code in files.items():
        (folder / f"{name}.py").write_text(PRELUDE + "import joblib\n" + code)


def test_a_model_that_another_script_scores_is_traced(tmp_path):
    write(
        tmp_path,
        train=LOAD + SPLIT + FIT + 'joblib.dump(model, "m.pkl")\nB.to_csv("b.csv")\n',
        score='print(joblib.load("m.pkl").predict(pd.read_csv("b.csv")))\n',
    )
    for paths in (tmp_path, tmp_path / "train.py"):
        report = check(paths, select=["untraced-model"])
        assert (report.models, report.findings) == (Models(1, 1), ())


def test_a_shared_helper_counts_once_and_is_untraced_if_any_caller_loses_it(tmp_path):
    use = "from shared import run\nrun(A, a, B, b)\n"
    helper = "def run(A, a, B, b):\n    return Ridge().fit(A, a).score(B, b)\n"
    write(tmp_path, shared=helper, one=LOAD + SPLIT + use, two=LOAD + SPLIT + use)
    assert check(tmp_path).models == Models(1, 1)
    write(tmp_path, two=LOAD + SPLIT + "B = vendor.enrich(B)\n" + use)
    assert check(tmp_path).models == Models(1, 0)


def test_the_count_is_in_the_summary_and_in_json_from_the_cache_too(tmp_path):
    write(tmp_path, train=LOAD + SPLIT + FIT + SCORE + "vendor.train(df)\n")
    assert "\nTraced 1 of 2 models. " in run_linter(tmp_path, "check").stdout
    cached = json.loads(run_linter(tmp_path, "check", "--format", "json").stdout)
    assert cached["models"] == {"found": 2, "traced": 1}


@pytest.mark.parametrize(("before", "traced"), [("", 1), ("X = StandardScaler().fit_transform(X)\n", 0)])
def test_a_branch_that_chooses_the_source_hides_only_what_was_learned_before_it(before, traced):
    fills = "if vendor.flag:\n    Z[:] = X\nelse:\n    Z[:] = pd.read_csv('b.csv')\n"
    either = f"Z = np.zeros(vendor.shape)\n{fills}X = Z\n"
    assert counted(before + either + SPLIT + FIT + SCORE)[0] == Models(1, traced)


@pytest.mark.parametrize(
    ("read", "traced"), [("{run}.pkl", 1), ("{run}_old.pkl", 0), ("{sys.argv[2]}.pkl", 0)]
)
def test_a_file_is_the_same_where_the_same_option_names_it(tmp_path, read, traced):
    option = "import sys\nrun = sys.argv[1]\n"
    write(
        tmp_path,
        train=option + LOAD + SPLIT + FIT + 'joblib.dump(model, f"out/{run}.pkl")\nB.to_csv("b.csv")\n',
        score=option + f'print(joblib.load(f"out/{read}").predict(pd.read_csv("b.csv")))\n',
    )
    assert check(tmp_path).models == Models(1, traced)
