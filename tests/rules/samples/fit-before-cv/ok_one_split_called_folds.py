import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
X, y = StandardScaler().fit_transform(np.load("x.npy")), np.load("y.npy")
a, b = next(iter(KFold().split(X)))
print(Ridge().fit(X[a], y[a]).score(X[b], y[b]))
