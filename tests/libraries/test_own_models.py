import pytest
from linting import expect

MODEL = """
from sklearn.base import ClassifierMixin
from sklearn.neighbors import KNeighborsClassifier

class Nearest(ClassifierMixin):
    def fit(self, X, y):
        self.scaler = StandardScaler().fit(X)
        self.index, self.classes = KNeighborsClassifier().fit(self.scaler.transform(X), y), y
        return self

    def predict(self, X):
        return self.classes[self.index.kneighbors(self.scaler.transform(X))[1][:, 0]]

X, y = load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y)
"""


@pytest.mark.parametrize(("given", "mark"), [("X, y", "  # expect"), ("X_train, y_train", "")])
def test_a_class_answers_for_predictions_that_are_lost_within_it(given, mark):
    expect("train-test-overlap", f"{MODEL}model = Nearest().fit({given})\nmodel.score(X_test, y_test){mark}")
