import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
df = pd.DataFrame({"site": np.repeat(range(50), 100), "s": np.random.randn(5000), "y": np.random.randn(5000)})
X, y = df[["s"]].values, df["y"].values
a, b, c, d = train_test_split(X, y)
print(LinearRegression().fit(a, c).score(b, d))
