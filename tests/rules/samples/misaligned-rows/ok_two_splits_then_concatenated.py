import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit, KFold
t = pd.read_csv("rows.csv")
y = t["kind"].values
both = pd.concat([t.drop(columns="kind"), pd.read_csv("test.csv")])
X = both[:500].values
for i, j in StratifiedShuffleSplit(1).split(X, y):
    Xa, Xb, ya, yb = X[i], X[j], y[i], y[j]
for i, j in StratifiedShuffleSplit(1).split(Xb, yb):
    Xb, yb = Xb[i], yb[i]
Xc, yc = np.concatenate((Xa, Xb)), np.concatenate((ya, yb))
for a, b in KFold(5).split(Xc, yc):
    LogisticRegression().fit(Xc[a], yc[a].ravel())
