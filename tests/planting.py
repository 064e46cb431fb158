"""Checks a small project with every default rule, as it is and with one mistake planted in it."""

from textwrap import dedent

from mlmistakes_lint import check

IMPORTS = """\
import joblib
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.preprocessing import StandardScaler
"""


def write(folder, files):
    (folder / "pyproject.toml").touch()
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text((IMPORTS if name.endswith(".py") and text else "") + dedent(text))


def reported(folder, files, **options):
    """Each finding's rule, with the text of its line."""
    write(folder, files)
    report = check([folder], jobs=1, **{"cache": False, **options})
    assert not report.notices
    return [(each.rule, each.location.lines[0].strip()) for each in report.findings]


def planted(folder, files, old, new):
    """The rules that report the project once `old`, which it holds once, has become `new`."""
    assert sum(text.count(old) for text in files.values()) == 1
    changed = {name: text.replace(old, new) for name, text in files.items()}
    return {rule for rule, _ in reported(folder, changed)}
