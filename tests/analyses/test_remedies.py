"""Doing what `untraced-model` says makes the model traced."""

import re

import pytest
from linting import PRELUDE

from mlmistakes_lint import check
from mlmistakes_lint.findings import Models

LOAD = 'import vendor\ndf = pd.read_csv("a.csv")\nX, y = df.drop(columns="y"), df["y"]\n'
SPLIT = "A, B, a, b = train_test_split(X, y, random_state=0)\n"
FIT = "model = Ridge().fit(A, a)\n"
SCORE = "print(model.score(B, b))\n"
OWN = """
class Blend:
    def fit(self, table, more):
        self.state = vendor.solve(table, more)
    def predict(self, table):
        return vendor.apply(self.state, table)
model = Blend()
"""


def checked(folder, code, settings=""):
    (folder / "pyproject.toml").write_text(f"[tool.mlmistakes-lint]\n{settings}\n")
    (folder / "train.py").write_text(PRELUDE + LOAD + code)
    report = check(folder, extend_select=["untraced-model"])
    assert not report.notices
    return report.models, [finding.message for finding in report.findings]


@pytest.mark.parametrize(
    "code",
    [
        SPLIT + "A, B = vendor.clean(A), vendor.clean(B)\n" + FIT + SCORE,
        SPLIT + "B = vendor.clean('strict', B)\n" + FIT + SCORE,
        SPLIT + "B = vendor.Cleaner().run(table=B)\n" + FIT + SCORE,
        "A, B, a, b = vendor.part(X, y)\n" + FIT + SCORE,
        "client = vendor.Client()\nA, B, a, b = client.partition(X, y)\n" + FIT + SCORE,
        "A, B, a, b = vendor.connect().tables.partition(X, y, 0.2)\n" + FIT + SCORE,
        "A, B = vendor.get('old'), vendor.get('new')\na, b = A.pop('y'), B.pop('y')\n" + FIT + SCORE,
        "A, a = vendor.get('old')\nB, b = vendor.get('new')\n" + FIT + SCORE,
        "db = vendor.Store()\nA = db.read('old')\nB = db.read('new')\na, b = A.pop('y'), B.pop('y')\n"
        + FIT
        + SCORE,
        SPLIT + FIT + "print(vendor.gain(model, B, b))",
        SPLIT + FIT + "print(vendor.Judge().rate(rows=B, truth=b, model=model))",
        SPLIT + "model = vendor.Net()\nmodel.fit(A, a)\n" + SCORE,
        SPLIT + "model = vendor.build('deep')\nmodel.fit(A, a)\n" + SCORE,
        SPLIT + "model = vendor.Net()\nmodel.learn(A, a)\nprint(r2_score(b, model.infer(B)))",
        SPLIT + "model = vendor.Net()\nmodel.train('y', training_frame=A)\nmodel.rate(frame=B)",
        SPLIT + "model = vendor.learner(A)\nmodel.fit_one_cycle(3)\nmodel.get_preds(B)",
        SPLIT + "model = vendor.train(A, a)\n" + SCORE,
        SPLIT + "model = vendor.train({'depth': 3}, A, a)\nmodel.infer(B)",
        SPLIT + FIT + "print(model.rate(B, b))",
        SPLIT
        + "model = vendor.Net()\nfor u, v in zip(A.values, a):\n    model.learn_one(u, v)\nmodel.infer(B)",
        SPLIT + OWN + "model.fit(A, a)\nmodel.predict(B)",
    ],
)
def test_the_entry_that_it_spells_out(tmp_path, code):
    models, [message] = checked(tmp_path, code)
    assert models == Models(1, 0)
    [entry] = re.findall(r"add `([^`]+)` to the settings", message)
    assert checked(tmp_path, code, entry) == (Models(1, 1), [])


@pytest.mark.parametrize(
    ("before", "remedy", "after", "settings"),
    [
        (
            "A, B = df.query('u < 4'), df.query('v > 3')\na, b = A.pop('y'), B.pop('y')\n" + FIT + SCORE,
            "move the split into a function",
            "def part(df):\n    return df.query('u < 4'), df.query('v > 3')\n"
            "A, B = part(df)\na, b = A.pop('y'), B.pop('y')\n" + FIT + SCORE,
            'splitters = ["train.part"]',
        ),
        (
            SPLIT + "def run(model):\n    model.fit(A, a)\n    " + SCORE,
            "call its function from the checked code",
            SPLIT + "def run(model):\n    model.fit(A, a)\n    " + SCORE + "run(Ridge())",
            "",
        ),
        (SPLIT + FIT + "kept = [model.copy()]", "score it on held-out rows", SPLIT + FIT + SCORE, ""),
        (
            "Ridge().fit(X, y).predict(pd.read_csv(vendor.PATH))",
            "give the path in the code",
            "Ridge().fit(X, y).predict(pd.read_csv('b.csv'))",
            "",
        ),
    ],
)
def test_the_change_that_it_asks_for(tmp_path, before, remedy, after, settings):
    _, [message] = checked(tmp_path, before)
    assert remedy in message
    assert checked(tmp_path, after, settings) == (Models(1, 1), [])


def test_an_entry_covers_a_name_that_a_star_imports(tmp_path):
    code = "from vendor.nets import *\n" + SPLIT + "model = Net().fit(A, a)\n" + SCORE
    assert checked(tmp_path, code, 'library.model = [{names = ["vendor.nets.Net"]}]') == (Models(1, 1), [])


def test_a_function_that_only_builds_its_model_from_rows_does_not_train_it(tmp_path):
    code = SPLIT + "model = vendor.build(X)\nmodel.fit(A, a)\n" + SCORE
    assert checked(tmp_path, code, 'library.model = [{names = ["vendor.build"]}]') == (Models(1, 1), [])


@pytest.mark.parametrize(
    "code",
    [
        SPLIT
        + OWN.replace(
            "model = ", "    def best(self, table):\n        return self.predict(table)[:3]\nmodel = "
        )
        + "model.fit(A, a)\nmodel.best(B)",
        "model = vendor.Net()\nmodel.fit(vendor.OPTIONS, 'out.bin')",
        "model = vendor.learner(df)\nmodel.fit_one_cycle(3)",
        SPLIT + "B = vendor.stack([B, B])\n" + FIT + SCORE,
        SPLIT + "A, B = vendor.align(A, B)\n" + FIT + SCORE,
    ],
)
def test_none_is_offered_where_none_would_help(tmp_path, code):
    _, [message] = checked(tmp_path, code)
    assert "no setting" in message
    assert "to the settings" not in message
