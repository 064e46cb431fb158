import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("wells.csv")
north = df["region"] == "north"
X, y = df[["depth", "age"]], df["yield"]
X_train, X_test, y_train, y_test = X[north], X[~north], y[north], y[~north]
print(Ridge().fit(X, y).score(X_test, y_test))  # expect
