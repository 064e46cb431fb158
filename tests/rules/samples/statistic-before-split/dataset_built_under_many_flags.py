import lightgbm as lgb
import numpy as np
import pandas as pd
from settings import options

df = pd.read_csv("meters.csv")
df["heat"] = df["heat"].fillna(df["heat"].median())  # expect
a, b = df[:800], df[800:]
if options["skip_old"]:
    a = a.loc[np.isfinite(a["age"])]
rows = lgb.Dataset(
    a[["heat"]],
    label=np.log1p(a["use"]) if options["logged"] else a["use"],
    weight=a["size"] if options["weighed"] else 1,
    init_score=a["age"] if options["aged"] else a["size"],
)
model = lgb.train({}, rows)
print(model.predict(b[["heat"]]))
