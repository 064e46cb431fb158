import numpy as np
import pandas as pd
from depot import by_height
from sklearn.svm import SVC

plants = pd.read_csv("plants.csv")
if by_height():
    rows = plants.sort_values("height")
    X, y = rows[["height"]], rows["kind"]
else:
    rows = plants.iloc[np.random.permutation(len(plants))]
    X, y = rows[["height"]], rows["kind"].values
SVC().fit(X, y)
