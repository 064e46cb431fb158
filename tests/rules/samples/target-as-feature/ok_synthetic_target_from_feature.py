import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
X = pd.DataFrame({"day": np.arange(900), "doy": np.arange(900) % 365})
y = 4 + 3 * np.sin(X["day"] / 58) + np.random.normal(0, 1, 900)
LinearRegression().fit(X, y)
