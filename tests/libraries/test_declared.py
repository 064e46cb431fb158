"""The `loaders`, `splitters` and `transformers` settings."""

import pytest
from linting import expect_in_project

SETTINGS = """
[tool.mlmistakes-lint]
loaders = ["house.tools.fetch"]
splitters = ["house.tools.divide", "house.tools.Folds"]
transformers = ["house.tools.Whitener", "house.tools.whiten"]
"""
TOOLS = """
import native

def fetch(name, year=None): return native.fetch(name, year)
def divide(*tables, share=0.2): return native.divide(tables, share)
def whiten(table): return native.whiten(table)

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

CASES = {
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
