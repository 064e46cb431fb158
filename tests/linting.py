"""Runs the linter on small programs whose wrong lines end with `# expect`."""

from textwrap import dedent

from mlmistakes_lint import check, check_source

PRELUDE = """\
import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder, StandardScaler
from sklearn.svm import SVC
"""


def expected_lines(text):
    return [number for number, line in enumerate(text.split("\n"), 1) if line.endswith("# expect")]


def findings(rule, code, filename="case.py"):
    report = check_source(code, filename=filename, select=[rule])
    assert not [notice for notice in report.notices if notice.fatal]
    return report.findings


def expect(rule, code):
    """The rule reports exactly the marked lines. The usual imports are supplied."""
    text = PRELUDE + dedent(code)
    assert [finding.location.region.line for finding in findings(rule, text)] == expected_lines(text)


def expect_in_project(rule, folder, files):
    """The same for several files, which are written to `folder`."""
    (folder / "pyproject.toml").touch()
    wanted = []
    for name, code in sorted(files.items()):
        text = (PRELUDE if name.endswith(".py") else "") + dedent(code)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        wanted += [(name.rpartition("/")[2], line) for line in expected_lines(text)]
    report = check([folder], select=[rule], cache=False)
    assert not [notice for notice in report.notices if notice.fatal]
    found = [(each.location.path.rpartition("/")[2], each.location.region.line) for each in report.findings]
    assert found == wanted
