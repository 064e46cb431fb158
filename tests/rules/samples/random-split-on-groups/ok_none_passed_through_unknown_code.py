import pandas as pd
from checks import tidy
from sklearn.model_selection import KFold
from sklearn.svm import SVC


def train(X, y, groups=None):
    X, y, groups = tidy(X, y, groups)
    return [SVC().fit(X[rows], y[rows]) for rows, _ in KFold().split(X, y, groups)]


table = pd.read_csv("scans.csv")
train(table[["a", "b"]].values, table["sick"].values)
