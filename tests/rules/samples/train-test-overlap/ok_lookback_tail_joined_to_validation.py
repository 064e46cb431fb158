import numpy as np, pandas as pd
from sklearn.linear_model import Ridge
def windows(d, k=20):
    a, t = d[["a", "b"]].to_numpy(), d["y"].to_numpy()
    return np.array([a[i - k:i].ravel() for i in range(k, len(a))]), t[k:]
df = pd.read_csv("d.csv", parse_dates=["date"])
late = df["date"] >= "2020-01-01"
train = df.loc[~late]
val = pd.concat([df.loc[~late].tail(20), df.loc[late]], ignore_index=True)
m = Ridge().fit(*windows(train))
print(m.score(*windows(val)))
