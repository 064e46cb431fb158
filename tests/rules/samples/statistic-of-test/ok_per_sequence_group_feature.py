import pandas as pd
from sklearn.ensemble import RandomForestRegressor
def enrich(t):
    t["flow_gap"] = t.groupby("cycle_id")["flow"].transform("mean") - t["flow"]
    return t
train = enrich(pd.read_csv("train.csv"))
test = enrich(pd.read_csv("test.csv"))  # other cycles: training rows have no mean to offer
m = RandomForestRegressor().fit(train[["flow", "flow_gap"]], train["load"])
print(m.predict(test[["flow", "flow_gap"]]))
