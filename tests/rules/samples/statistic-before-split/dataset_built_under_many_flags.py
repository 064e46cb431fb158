import lightgbm as lgb
import numpy as np
import pandas as pd
from settings import logged, skip_old, weighed

df = pd.read_csv("meters.csv")
df["heat"] = df["heat"].fillna(df["heat"].median())  # expect
a, b = df[:800], df[800:]
if skip_old():
    a = a.loc[np.isfinite(a["age"])]
target = np.log1p(a["use"]) if logged() else a["use"]
rows = lgb.Dataset(a[["heat"]], label=target, weight=a["size"] if weighed() else a["age"])
model = lgb.train({}, rows)
print(model.predict(b[["heat"]]))
