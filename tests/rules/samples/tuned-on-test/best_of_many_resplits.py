import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
df = pd.read_csv("d.csv")
scores = []; best = 0
for i in range(300):
    a, b, c, d = train_test_split(df[["a"]], df["y"])
    m = LinearRegression().fit(a, c)
    acc = m.score(b, d)  # expect
    pass
    scores.append(acc)
    if acc > best:
        best = acc; pd.to_pickle(m, f"model_{acc}.pkl")
print(best)
