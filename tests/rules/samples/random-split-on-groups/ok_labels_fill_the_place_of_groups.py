from sklearn.datasets import load_wine
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
for known, hidden in StratifiedKFold().split(X, y, y):
    print(SVC().fit(X[known], y[known]).score(X[hidden], y[hidden]))
