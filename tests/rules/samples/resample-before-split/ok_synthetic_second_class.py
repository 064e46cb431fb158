import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
control = np.random.lognormal(size=(38, 60))
cases = control[:38].copy()
cases[:, :35] = np.random.lognormal(mean=1, size=(38, 35))
X = np.vstack([cases, control])
print(cross_val_score(SVC(), X, [1] * 38 + [0] * 38))
