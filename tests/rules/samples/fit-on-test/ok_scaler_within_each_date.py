import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

def prep(d):
    d["a"] = d.groupby("date")["a"].transform(lambda s: StandardScaler().fit_transform(s.to_frame()).ravel())
    return d
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
train, test = prep(train), prep(test)
print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
