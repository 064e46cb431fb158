import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
X, y = df[["a", "b"]], df["y"]
i = np.random.choice(500, 900)  # expect
X, y = X.iloc[i], y.iloc[i]
Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
