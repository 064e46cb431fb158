import pandas as pd
from sklearn.linear_model import Ridge

def prep(d):
    d["a"] = d["a"] / d.groupby("ticket")["a"].transform("size")
    return d
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
train, test = prep(train), prep(test)
print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
