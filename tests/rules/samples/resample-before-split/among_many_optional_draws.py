import numpy as np
from sklearn.model_selection import train_test_split

from settings import CAPPED, PADDED, SHIFT

if SHIFT == "night":
    X = np.load("night.npy")
elif SHIFT == "day":
    X = np.load("day.npy")
else:
    X = np.load("weekend.npy")
if PADDED:
    X = X[np.random.choice(np.arange(len(X)), 500, replace=True)]  # expect
if CAPPED:
    X = X[np.random.choice(np.arange(len(X)), 400, replace=False)]
X_train, X_test = train_test_split(X)
