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
        ("Ridge().fit(X, y).predict(pd.read_csv('b.csv'))", 1),
        ("X = vendor.clean(X)\n" + SPLIT + FIT + SCORE, 1),
        (SPLIT + FIT + SCORE + "model.fit(X, y)", 2),
        (SPLIT + "for model in (Ridge(), SVC()):\n    model.fit(A, a).score(B, b)", 1),
        ("step = vendor.Scaler()\nstep.fit(X)\nstep.transform(X)", 0),
        ("from sklearn.cluster import KMeans\nKMeans().fit(X)\nStandardScaler().fit(X)", 0),
        ("def test_it():\n    assert Ridge().fit(X, y)", 0),
    ],
)
def test_traced(code, found):
    assert counted(code)[0] == Models(found, found)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (SPLIT + "B = vendor.enrich(B)\n" + FIT + SCORE, ["`vendor.enrich(B)`", "`transformers`"]),
        ("A, B, a, b = vendor.part(X, y)\n" + FIT + SCORE, ["`vendor.part`", "`splitters`"]),
        ("A, a = vendor.get(1)\nB, b = vendor.get(2)\n" + FIT + SCORE, ["vendor.get(1)", "`loaders`"]),
        (SPLIT + "model = vendor.Net()\nmodel.fit(A, a)\n" + SCORE, ["does not know", "`library`"]),
        ("vendor.train_model(df)", ["`vendor.train_model(df)`", "does not know"]),
        ("trainer = vendor.Trainer(data=df)\ntrainer.train()", ["`trainer.train()`", "does not know"]),
        (SPLIT + FIT + "vendor.report(model, B, b)", ["handed to `vendor.report(model, B, b)`"]),
        (SPLIT + FIT, ["nothing is seen to score it"]),
        ("def run(A, a, B, b):\n    Ridge().fit(A, a).score(B, b)", ["come from `A`"]),
        ("Ridge().fit(X[df.u > 0], y[df.u > 0]).score(X[df.v > 0], y[df.v > 0])", ["apart"]),
        ("Ridge().fit(X, y).predict(pd.read_csv(vendor.PATH))", ["not known in full"]),
    ],
)
def test_untraced_with_its_reason(code, words):
    models, message = counted(code)
    assert models == Models(1, 0)
    assert [word for word in words if word not in message] == []


def write(folder, **files):
    (folder / "pyproject.toml").touch()
    for name, code in files.items():
        (folder / f"{name}.py").write_text(PRELUDE + "import joblib\n" + code)


def test_the_setting_that_is_named_mends_it(tmp_path):
    write(tmp_path, train=LOAD + "A, B, a, b = vendor.part(X, y)\n" + FIT + SCORE)
    assert check(tmp_path).models == Models(1, 0)
    (tmp_path / "pyproject.toml").write_text('[tool.mlmistakes-lint]\nsplitters = ["vendor.part"]\n')
    assert check(tmp_path).models == Models(1, 1)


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
