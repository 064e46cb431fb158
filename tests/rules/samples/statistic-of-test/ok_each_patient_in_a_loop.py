import pandas as pd
from sklearn.linear_model import Ridge

def prep(d):
    for p in d["patient_id"].unique():
        m = d["patient_id"] == p
        d.loc[m, "a"] = d.loc[m, "a"].fillna(d.loc[m, "a"].mean())
    return d
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
train, test = prep(train), prep(test)
print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
