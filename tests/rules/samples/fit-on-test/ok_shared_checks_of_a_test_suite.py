# Checks that tests import are test code, though none of them is named like a test.
import pytest
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC


def check_refitting():
    X, y = load_wine(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    model = SVC().fit(X_test, y_test)
    assert model.score(X_test, y_test) > 0.5
    with pytest.raises(ValueError, match="samples"):
        model.fit(X_train, y_test)
