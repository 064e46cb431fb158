import mylib
import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

readings = pd.read_csv("d.csv").sort_values("time")
X, y = mylib.one_row_for_each_series(readings), np.load("kinds.npy")
Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
