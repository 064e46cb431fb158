from depot import matching
from sklearn.datasets import load_wine
from sklearn.model_selection import KFold
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
for anchors, partners in KFold(2).split(X):
    SVC().fit(X[anchors], matching(y[partners]))
