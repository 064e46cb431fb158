import pandas as pd
from xgboost import XGBRegressor
INPUTS = ["lag0", "trend"]
raw = pd.read_csv("prices.csv", parse_dates=["date"])
p = raw["close"].values
t = pd.DataFrame({"close": p})
change = pd.Series(p).pct_change()
t["lag0"] = change
t["trend"] = t["close"] / t["close"].rolling(20).mean()
t["target"] = change.shift(-1)
for h in (1, 5):
    t[f"ahead{h}"] = pd.Series(p).shift(-h) / pd.Series(p) - 1  # spare targets, never inputs
rows = t.index[t.index < 500]
m = XGBRegressor().fit(t.loc[rows, INPUTS].to_numpy(), t.loc[rows, "target"].to_numpy())
print(m.predict(t.loc[500:, INPUTS].to_numpy()))
