import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

def prep(d):
    d["a"] = d["a"] - d.groupby("patient")["a"].transform("mean")
    return d
df = prep(pd.read_csv('d.csv'))
train, test = train_test_split(df)
print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
