"""Odd and extreme programs are walked to their end, or the user is told why not."""

import pytest

from mlmistakes_lint import check, check_source
from mlmistakes_lint.interpreter import bounds

LOAD = "import pandas as pd\nimport sklearn\ndf = pd.read_csv('a.csv')\n"


def notices(code):
    report = check_source(LOAD + code, select="ALL")
    assert not [each for each in report.findings if each.rule == "syntax-error"]
    assert not [each for each in report.notices if each.fatal]
    return [each.message for each in report.notices]


def test_rows_collected_under_a_test_of_an_empty_tuple():
    assert not notices(
        "kept = []\nfor _, row in df.iterrows():\n    if () == row.x:\n        kept.append(row)\n"
    )


def test_a_dict_that_may_hold_itself():
    notices("tree = {}\ntree['next'] = tree if deep else df\npd.DataFrame(tree)\n")


def repeated(line, count):
    return "".join(line.format(n=number, next=number + 1) for number in range(count))


@pytest.mark.parametrize(
    "code",
    [
        "import joblib\na = (df, df)\n" + "a = (a, a)\n" * 60 + "joblib.dump(a, 'a.pkl')\n",
        "import joblib\na = [df]\na.append(a)\nd = {}\nd['d'] = d\njoblib.dump([a, d], 'a.pkl')\npd.DataFrame(d)\n",
        "a = [df] * 2000\nb = [a] * 2000\npd.DataFrame([b] * 2000)\n",
        "from sklearn.pipeline import make_pipeline\np = Scaler()\n"
        + "p = make_pipeline(p, p)\n" * 40
        + "p.fit(df)\n",
        "m = df.a > 1\n" + "m = (m & m) | ~m\n" * 60 + "df[m]\n",
        "[1 " + repeated("for a{n} in range(2) ", 40) + "]\n",
        "class Tree:\n    def grow(self): pass\nTree.kind = Tree\n",
    ],
    ids=["pairs", "cycles", "wide lists", "pipelines", "masks", "comprehension", "class in itself"],
)
def test_values_that_double_or_hold_themselves(code):
    assert not [each for each in notices(code) if "pipeline" not in each]


def test_an_exponential_tree_of_calls_is_cut_and_the_user_is_told():
    functions = repeated("def f{next}(d): return f{n}(f{n}(d)) + f{n}(d)\n", 12)
    assert "stopped following calls" in notices(f"def f0(d): return d\n{functions}f12(df)\n")[0]


def test_modules_that_all_import_each_other(tmp_path):
    for number in range(14):
        (tmp_path / f"m{number}.py").write_text(repeated("from m{n} import *\n", 14))
    (tmp_path / "main.py").write_text(LOAD + "from m0 import *\nmissing(df)\n")
    assert not check(tmp_path).notices


def test_scripts_that_all_run_each_other(tmp_path, monkeypatch):
    monkeypatch.setattr(bounds, "STATEMENTS", 500)
    for number in range(12):
        (tmp_path / f"m{number}.py").write_text("# %%\n" + repeated("%run m{n}.py\n", 12))
    (tmp_path / "main.py").write_text(f"# %%\n%run m0.py\n{LOAD}")
    (notice,) = check(tmp_path).notices
    assert "stopped following `%run`" in notice.message


def test_a_package_that_falls_back_on_its_own_module(tmp_path):
    (tmp_path / "tune").mkdir()
    (tmp_path / "tune/sample.py").write_text("def pick(df): return df\n")
    (tmp_path / "tune/__init__.py").write_text(
        "try:\n    from ray import sample\n    assert sample\nexcept ImportError:\n    from . import sample\n"
    )
    (tmp_path / "main.py").write_text(LOAD + "from tune import sample\nsample.pick(df).dropna()\n")
    assert not check(tmp_path).notices


def test_a_network_whose_forward_pass_is_not_in_the_project():
    assert not notices(
        "import torch, zoo\nclass Net(zoo.Net): pass\nnet = Net()\nnet.eval()\n"
        "torch.optim.Adam(net.parameters())\nnet(torch.tensor(df.values))\n"
    )


def test_a_condition_that_doubles_in_a_loop_over_folds():
    code = """from sklearn.model_selection import KFold
from sklearn.linear_model import SGDClassifier
model, p, q = SGDClassifier(warm_start=True), input() == "p", input() == "q"
"""
    code += "p, q = (p and input() == 'a') or q, (q and input() == 'b') or p\n" * 60
    notices(
        code
        + """for a, b in KFold().split(df):
    if p:
        model.fit(df.iloc[a], df.y.iloc[a])
        print(model.score(df.iloc[b], df.y.iloc[b]))
"""
    )
