import pandas as pd
from sklearn.linear_model import Ridge

train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
for d in (train, test):
    d["a"] = d["a"].fillna(d.groupby("cabin_class")["a"].transform("mean"))  # expect
print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
