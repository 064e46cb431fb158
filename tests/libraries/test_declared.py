"""Entries that settings and plug-ins declare."""

import pytest
from linting import expect_in_project

from mlmistakes_lint import SettingsError, check
from mlmistakes_lint.project import specs

SETTINGS = """
[tool.mlmistakes-lint]
loaders = ["house.tools.fetch"]
splitters = ["house.tools.divide", "house.tools.Folds"]
transformers = ["house.tools.Whitener", "house.tools.whiten"]

[tool.mlmistakes-lint.library]
package = "house.tools"
model = [{ names = ["Churn"], task = "classifier", fit = "learn", predict = "infer", predict-scores = "rank" }]
metric = [
    { names = ["gain"], truth = [1, "actual"], prediction = 0, needs = "scores", better = "higher" },
    { names = ["gap"], symmetric = true },
]
sampler = [{ names = ["Balancer", "balance"], oversamples = true }]
splitter = [
    { names = ["WalkForward", "by_date"], respects = "time" },
    { names = ["Lottery", "draw"], shuffles = "always", respects = "nothing" },
]
pass-through = [{ names = ["validate"], data = 1 }]
saver = [{ names = ["stash"] }]
"""
TOOLS = """
import native

def fetch(name, year=None): return native.fetch(name, year)
def divide(*tables, share=0.2): return native.divide(tables, share)
def whiten(table): return native.whiten(table)

def gain(scores, actual): return native.gain(scores, actual)
def gap(first, second): return native.gap(first, second)
def balance(X, y): return native.balance(X, y)
def by_date(table): return native.by_date(table)
def draw(table): return native.draw(table)
def validate(schema, table): return native.validate(schema, table)
def stash(value, path): native.stash(value, path)

class Churn(native.Base): pass
class Balancer(native.Base): pass
class WalkForward(native.Base): pass
class Lottery(native.Base): pass

class Folds:
    def split(self, table): return native.folds(table)

class Whitener:
    def fit(self, table, y=None):
        self.state = native.fit(table)
        return self
    def transform(self, table): return native.apply(self.state, table)
"""
IMPORTS = "from house import tools\nfrom house.tools import Folds, Whitener, divide, fetch, whiten\n"
SCORE = "Ridge().fit(X_train, y_train).score(X_test, y_test)"
WINE = "X, y = load_wine(return_X_y=True)"
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y)"

CHURN = (WINE, SPLIT, "model = tools.Churn()", "model.learn(X_train, y_train)")
SERIES = ('df = fetch("sales").sort_values("date")', 'df["lag"] = df["y"].shift(1)')
BY_LAG = 'Ridge().fit(a[["lag"]], a["y"]).score(b[["lag"]], b["y"])'

CASES = {
    "model": ("scored-on-train", *CHURN, "accuracy_score(y_train, model.infer(X_train))  # expect"),
    "metric with its own order": (
        "swapped-metric-arguments",
        *CHURN,
        "tools.gain(model.rank(X_test), y_test)",
        "tools.gain(y_test, actual=model.rank(X_test))  # expect",
        "tools.gap(model.infer(X_test), y_test)",
    ),
    "metric that needs scores": (
        "auc-on-labels",
        *CHURN,
        "tools.gain(model.rank(X_test), y_test)",
        "tools.gain(model.infer(X_test), y_test)  # expect",
    ),
    "sampler class": (
        "resample-before-split",
        WINE,
        "X, y = tools.Balancer().fit_resample(X, y)  # expect",
        SPLIT,
        SCORE,
    ),
    "sampler function": ("resample-before-split", WINE, "X, y = tools.balance(X, y)  # expect", SPLIT, SCORE),
    "time-aware function": ("random-split-on-time", *SERIES, "a, b = tools.by_date(df)", BY_LAG),
    "blind function": ("random-split-on-time", *SERIES, "a, b = tools.draw(df)  # expect", BY_LAG),
    "time-aware class": (
        "random-split-on-time",
        *SERIES,
        'cross_val_score(Ridge(), df[["lag"]], df["y"], cv=tools.WalkForward())',
    ),
    "blind class": (
        "random-split-on-time",
        *SERIES,
        'cross_val_score(Ridge(), df[["lag"]], df["y"], cv=tools.Lottery())  # expect',
    ),
    "pass-through": (
        "target-as-feature",
        'df = fetch("sales")',
        'Ridge().fit(tools.validate("v1", df), df["y"])  # expect',
    ),
    "saver": (
        "fit-before-split",
        WINE,
        "X = StandardScaler().fit_transform(X)  # expect",
        'tools.stash(X, "scaled.npy")',
        'X = np.load("scaled.npy")',
        SPLIT,
        SCORE,
    ),
    "loader": (
        "target-as-feature",
        'df = fetch("sales")',
        'Ridge().fit(df.drop(columns="id"), df["y"])  # expect',
    ),
    "loader of other rows": (
        "train-test-overlap",
        'old, new = fetch("sales", year=1), fetch("sales", year=2)',
        "_, test = train_test_split(new)",
        'Ridge().fit(old[["a"]], old["y"]).score(test[["a"]], test["y"])',
    ),
    "loader of the same rows": (
        "train-test-overlap",
        'old, new = fetch("sales"), fetch("sales")',
        "_, test = train_test_split(new)",
        'Ridge().fit(old[["a"]], old["y"]).score(test[["a"]], test["y"])  # expect',
    ),
    "splitter function": (
        "fit-before-split",
        WINE,
        "X = StandardScaler().fit_transform(X)  # expect",
        "X_train, X_test, y_train, y_test = tools.divide(X, y, 0.3)",
        SCORE,
    ),
    "splitter class": (
        "fit-before-cv",
        WINE,
        "X = StandardScaler().fit_transform(X)  # expect",
        "for a, b in Folds().split(X): Ridge().fit(X[a], y[a]).score(X[b], y[b])",
    ),
    "transformer function": ("fit-before-split", WINE, "X = whiten(table=X)  # expect", SPLIT, SCORE),
    "transformer class": (
        "fit-before-split",
        WINE,
        "X = Whitener().fit(X).transform(X)  # expect",
        SPLIT,
        SCORE,
    ),
    "transformer class on test rows": (
        "fit-on-test",
        WINE,
        SPLIT,
        "step = Whitener()",
        "X_train = step.fit_transform(X_train)",
        "X_test = step.fit_transform(X_test)  # expect",
        SCORE,
    ),
    "transformer class in a pipeline": (
        "MLM1",
        WINE,
        "cross_val_score(make_pipeline(Whitener(), SVC()), X, y)",
    ),
}


@pytest.mark.parametrize("inside", [True, False], ids=["in the project", "installed"])
@pytest.mark.parametrize("case", CASES)
def test_declarations(tmp_path, case, inside):
    rule, *lines = CASES[case]
    (tmp_path / "pyproject.toml").write_text(SETTINGS)
    package = {"house/__init__.py": "", "house/tools.py": TOOLS} if inside else {}
    expect_in_project(rule, tmp_path, {**package, "train.py": IMPORTS + "\n".join(lines)})


def test_what_is_not_declared_stays_unknown(tmp_path):
    expect_in_project(
        "MLM1", tmp_path, {"train.py": IMPORTS + "\n".join([WINE, "X = whiten(X)", SPLIT, SCORE])}
    )


OWN_ONLY = """
import house

def run(rows, labels):
    model = house.Churn()
    model.learn(rows, labels)
    return house.gain(labels, model.infer(rows))
"""
ENTRIES = """
[[model]]
names = ["house.models.Churn"]
task = "classifier"
fit = "learn"
predict = "infer"

[[metric]]
names = ["house.gain"]
needs = "scores"
"""


def found(folder):
    return [finding.rule for finding in check([folder], select=["auc-on-labels"]).findings]


def test_entries_decide_what_is_walked_and_what_the_cache_holds(tmp_path):
    (tmp_path / "job.py").write_text(OWN_ONLY)
    settings = ENTRIES.replace("[[", "[[tool.mlmistakes-lint.library.")
    for text, expected in [
        ("", []),
        (settings, ["auc-on-labels"]),
        (settings.replace("scores", "labels"), []),
    ]:
        (tmp_path / "pyproject.toml").write_text(text)
        assert found(tmp_path) == expected


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / "house_specs-1.dist-info").mkdir(parents=True)
    (site / "house_specs-1.dist-info/METADATA").write_text("Name: house-specs\nVersion: 1\n")
    (site / "house_specs-1.dist-info/entry_points.txt").write_text(
        f"[{specs.LIBRARIES}]\nhouse = house_specs\n"
    )
    (site / "house_specs").mkdir()
    (tmp_path / "job.py").write_text(OWN_ONLY)
    monkeypatch.syspath_prepend(site)
    specs.plug_ins.cache_clear()
    specs.plugged_in.cache_clear()
    yield site / "house_specs/house.toml"
    specs.plug_ins.cache_clear()
    specs.plugged_in.cache_clear()


def test_a_plug_in_brings_entries(tmp_path, plug_in):
    plug_in.write_text(ENTRIES)
    assert found(tmp_path / "job.py") == ["auc-on-labels"]


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "a package of TOML files"), ("[[model]]", "house.toml: model, entry 1: names")],
)
def test_a_broken_plug_in_stops_the_run(tmp_path, plug_in, text, message):
    if text:
        plug_in.write_text(text)
    with pytest.raises(SettingsError, match=message):
        found(tmp_path / "job.py")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("models = []", "did you mean 'model'"),
        ('model = { names = ["a.B"] }', "an array of tables"),
        ("package = 3", "package must be a dotted name"),
        ('model = [{ names = "a.B" }]', "names must be a list"),
        ('model = [{ names = ["a.B"], tsak = "x" }]', "did you mean 'task'"),
        ('model = [{ names = ["a.B"], task = [] }]', "task must be one of classifier"),
        ('model = [{ names = ["a.B"], traits = ["fast"] }]', "each of traits must be one of"),
        ('metric = [{ names = ["a.b"], symmetric = "yes" }]', "symmetric must be true or false"),
        ('metric = [{ names = ["a.b"], truth = [0, 1] }]', "truth must be a position"),
        ('metric = [{ names = ["a.b"] }, { names = ["a.b"] }]', "metric, entry 2: a.b is described twice"),
        ('splitter = [{ names = ["a.B"], folds = -1 }]', "folds must be a whole number"),
    ],
)
def test_a_bad_entry_is_explained(tmp_path, entry, message):
    (tmp_path / "pyproject.toml").write_text(f"[tool.mlmistakes-lint.library]\n{entry}")
    (tmp_path / "job.py").write_text(OWN_ONLY)
    with pytest.raises(SettingsError, match=message):
        found(tmp_path)


def test_what_a_declared_saver_writes_reaches_another_script(tmp_path):
    (tmp_path / "pyproject.toml").write_text(SETTINGS)
    prepare = [WINE, "X = StandardScaler().fit_transform(X)  # expect", 'tools.stash(X, "scaled.npy")']
    train = [WINE, 'X = np.load("scaled.npy")', SPLIT, SCORE]
    expect_in_project(
        "fit-before-split",
        tmp_path,
        {"prepare.py": IMPORTS + "\n".join(prepare), "train.py": "\n".join(train)},
    )
