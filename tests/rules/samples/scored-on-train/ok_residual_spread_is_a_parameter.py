import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
df = pd.read_csv("d.csv")
X, y = df[["a"]], df["y"]
m = LinearRegression().fit(X, y)
sd = np.std(m.predict(X) - y)
outliers = df[np.abs(m.predict(X) - y) > 2 * sd]
