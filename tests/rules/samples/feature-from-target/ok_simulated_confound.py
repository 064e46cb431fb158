import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

from sklearn.datasets import make_regression
X, y = make_regression()
df = pd.DataFrame(X)
df["y"] = y
df["confound"] = y * np.random.rand(len(y))
print(cross_val_score(Ridge(), df[["confound"]], df["y"]))
