import numpy as np
from sklearn.linear_model import Ridge
raw = np.genfromtxt("d.csv", delimiter=",")
X, y = raw[:, :-1], raw[:, -1]
Ridge().fit(X[:, [5, -1]], y)
