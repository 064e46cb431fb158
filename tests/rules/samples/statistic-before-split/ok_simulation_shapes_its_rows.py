from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC


def toy_problem():
    points, labels = make_classification()
    return points / points.max(axis=0), labels


X, y = toy_problem()
X_train, X_test, y_train, y_test = train_test_split(X, y)
print(SVC().fit(X_train, y_train).score(X_test, y_test))
