import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("d.csv")
train = df.sample(frac=0.8)
test = df[~df.index.isin(train.index)]
train = train.sort_values("timestamp")
print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
