import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

people = pd.read_csv("people.csv")
X = people.drop(columns="outcome").values
effect = 2 * X[:, 4]
y = effect + people["outcome"].values
model = RandomForestRegressor().fit(X, y)
print(np.mean((model.predict(X) - effect) ** 2))
