import pytest
from linting import expect_in_project

BASE = """
class Study:
    def run(self, table):
        X = self.step().fit_transform(table[["a", "b"]]){}
        X_train, X_test, y_train, y_test = train_test_split(X, table["y"])
        return self.model.fit(X_train, y_train).score(X_test, y_test)

class NamedStudy(Study):
    name = ""
"""
HEIR = """
from sklearn.preprocessing import Normalizer
from lab import NamedStudy

class Wines(NamedStudy):
    model = SVC()

    def step(self):
        return {}()
"""


@pytest.mark.parametrize(
    ("step", "more", "mark"),
    [
        ("StandardScaler", "", "  # expect"),
        ("Normalizer", "", ""),
        ("StandardScaler", "    def run(self, table): ...", ""),
    ],
)
def test_an_uncalled_method_is_completed_by_the_classes_that_inherit_it(tmp_path, step, more, mark):
    files = {
        "lab/__init__.py": "from lab.base import NamedStudy",
        "lab/base.py": BASE.format(mark),
        "wines.py": HEIR.format(step) + more,
    }
    expect_in_project("fit-before-split", tmp_path, files)
