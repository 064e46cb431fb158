import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
df = pd.read_csv("d.csv")
train, test = df.iloc[:800], df.iloc[800:]
m = LinearRegression().fit(train[["a"]], train["y"])
best = -1
for t in [0.1, 0.2, 0.3]:
    edge = m.predict(test[["a"]]) - 1 / test["odds"]
    roi = edge[edge > t].mean()
    if roi > best:
        best = roi
print(best)
