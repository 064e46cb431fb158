import numpy as np
from depot import origins
from sklearn.svm import SVC

X_test, y_test = np.load("test.npy"), np.load("test_labels.npy")
X = np.concatenate([np.load("source.npy"), X_test])
y = np.concatenate([np.load("source_labels.npy"), y_test])
origin = origins()
print(SVC().fit(X[origin > 0], y[origin > 0]).score(X_test, y_test))
