"""A leak that lies past a bound is found, or its model is not traced, or there is a notice."""

import pytest
from linting import PRELUDE

from mlmistakes_lint import check, check_source

LOAD = PRELUDE + 'import vendor\ndf = pd.read_csv("a.csv")\nX, y = df.drop(columns="y"), df["y"]\n'
SCALED = "StandardScaler().fit_transform(X)"
SPLIT = "A, B, a, b = train_test_split(X, y)\n"
MODEL = "print(Ridge().fit(A, a).score(B, b))\n"
USE = SPLIT + MODEL


def lines(line, count):
    return "".join(line.format(n=number, next=number + 1) for number in range(count))


def branches(line, count):
    return "if vendor.mode == -1: pass\n" + lines("elif vendor.mode == {n}: " + line + "\n", count)


def told(report):
    assert not [notice for notice in report.notices if notice.fatal]
    if any(finding.code < "MLM2" for finding in report.findings):
        return "found"
    return (
        "notice" if report.notices else "untraced" if report.models.traced < report.models.found else "silent"
    )


CASES = {
    "recursion": f"def f(X, n):\n    return f(X, n - 1) if n else {SCALED}\nX = f(X, 3)\n" + USE,
    "idle calls": "def make():\n" + "    vendor.log()\n" * 10 + "    return StandardScaler()\n" + "make()\n" * 40 + "X = make().fit_transform(X)\n" + USE,
    "idle calls before a fruitful one": "def make(real):\n" + "    vendor.log()\n" * 10 + "    return StandardScaler() if real else None\n" + "make(False)\n" * 40 + "X = make(True).fit_transform(X)\n" + USE,
    "passes of a loop": f"for X in [{'X, ' * 200}{SCALED}]:\n    A, B, a, b = train_test_split(X, y)\n    " + MODEL,
    "passes of map": "def use(X):\n    " + SPLIT + "    " + MODEL + f"list(map(use, [{'X, ' * 200}{SCALED}]))\n",
    "items of a list": "tables = [" + "X, " * 2100 + f"{SCALED}]\nX = tables[-1]\n" + USE,
    "items of joined lists": f"tables = [{'X, ' * 2048}] + [{SCALED}]\nX = tables[-1]\n" + USE,
    "items appended": f"tables = [{SCALED}]\ntables.extend([{'X, ' * 2048}])\nX = tables[0]\n" + USE,
    "nested containers": f"box = [[[[[{SCALED}]]]]]\nX = box[0][0][0][0][0]\n" + USE,
    "tables after branches": f"X = {SCALED}\n" + branches("X = pd.read_csv('{n}.csv')", 12) + USE,
    "steps after branches": "step = StandardScaler()\n" + branches("step = PCA({next})", 12) + "X = step.fit_transform(X)\n" + USE,
    "fits after branches": SPLIT + "step = StandardScaler()\nstep.fit(X)\n" + lines("if vendor.flag{n}: step.fit(A)\n", 40) + "A, B = step.transform(A), step.transform(B)\n" + MODEL,
    "conditions": lines("if vendor.flag{n}: raise SystemExit\n", 60) + f"X = {SCALED}\n" + USE,
    "filters": lines("df = df[df.c{n} > 0]\n", 60) + "df[['u']] = StandardScaler().fit_transform(df[['u']])\nA, B = df[df.year < 2020], df[df.year >= 2020]\nprint(Ridge().fit(A[['u']], A.y).score(B[['u']], B.y))\n",
    "sets of rows": SPLIT + "A = pd.concat([A, " + lines("pd.read_csv('{n}.csv'), ", 20) + "B])\n" + MODEL,
    "stacked tables": SPLIT + f"A = pd.concat([{'A.iloc[:9], ' * 70}B])\nprint(Ridge().fit(A, a).score(B, b))\n",
    "tables side by side": f"X = np.hstack([{'X, ' * 70}{SCALED}])\n" + USE,
    "changes of scale": SPLIT + "model = Ridge().fit(A, " + "np.log1p(" * 70 + "a" + ")" * 70 + ")\nfrom sklearn.metrics import r2_score\nprint(r2_score(b, model.predict(B)))\n",
    "steps of a pipeline": f"step = make_pipeline({'StandardScaler(), ' * 1001})\nX = step.fit_transform(X)\n" + USE,
    "levels of pipelines": "step = StandardScaler()\n" + "step = make_pipeline(step)\n" * 12 + "cross_val_score(make_pipeline(step, Ridge()), step.fit_transform(X), y)\n",
    "names": lines("train_{n}, test_{n} = pd.read_csv('train{n}.csv'), pd.read_csv('test{n}.csv')\n", 40) + "late_train, late_test = df[df.u > 0], df[df.u <= 0]\nu = StandardScaler().fit_transform(late_train)\nv = StandardScaler().fit_transform(late_test)\n",
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_in_one_file(name):
    assert told(check_source(LOAD + CASES[name])) != "silent"


def project(folder, scripts, path="clean.csv"):
    (folder / "pyproject.toml").touch()
    scripts["train"] = f'X = pd.read_csv("{path}")\ny = X.pop("y")\n' + USE
    for name, code in scripts.items():
        (folder / f"{name}.py").parent.mkdir(exist_ok=True)
        (folder / f"{name}.py").write_text(LOAD + code)
    return check(folder)


LEAKY = "df[['u']] = StandardScaler().fit_transform(df[['u']])\n"


@pytest.mark.parametrize(("others", "outcome"), [(20, "found"), (101, "notice")])
def test_many_scripts_that_save_one_name(tmp_path, others, outcome):
    scripts = {f"a{number}/save": 'df.to_csv("clean.csv")\n' for number in range(others)}
    assert told(project(tmp_path, {**scripts, "prepare": LEAKY + 'df.to_csv("clean.csv")\n'})) == outcome


@pytest.mark.parametrize(("length", "outcome"), [(12, "found"), (20, "notice")])
def test_a_long_chain_of_scripts(tmp_path, length, outcome):
    scripts = {f"s{n}": f'pd.read_csv("t{n}.csv").to_csv("t{n + 1}.csv")\n' for n in range(length)}
    scripts["prepare"] = LEAKY + 'df.to_csv("t0.csv")\n'
    assert told(project(tmp_path, scripts, f"t{length}.csv")) == outcome


def test_a_long_path(tmp_path):
    path = "/".join(["folder" * 10] * 6) + "/clean.csv"
    assert told(project(tmp_path, {"prepare": LEAKY + f'df.to_csv("{path}")\n'}, path)) == "found"
