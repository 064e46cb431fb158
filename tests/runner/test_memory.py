"""A worker checks thousands of files, so no walk may be kept."""

import gc

from mlmistakes_lint import check_source
from mlmistakes_lint.values.moment import Moment

OVERLAP_IN_A_HELPER = """
import pandas as pd
from sklearn.svm import SVC

def run(X_train, X_test, y):
    print(SVC().fit(X_train, y).score(X_test, y))

frame = pd.read_csv("rows.csv")
X_train = X_test = frame.drop(columns="label")
run(X_train, X_test, frame["label"])
"""


def moments():
    gc.collect()
    return sum(type(each) is Moment for each in gc.get_objects())


def test_nothing_of_a_walk_outlasts_its_check():
    before = moments()
    report = check_source(OVERLAP_IN_A_HELPER)
    assert report.findings
    assert moments() <= before
