import pandas as pd
from sklearn.linear_model import Ridge
df = pd.read_csv("players.csv")
ratios = df[["pts", "year"]].groupby("year").apply(lambda g: g / g.mean())
df["pts_r"] = ratios["pts"]
train, test = df[df["year"] < 2020], df[df["year"] == 2020]
model = Ridge().fit(train[["pts_r"]], train["share"])
print(model.score(test[["pts_r"]], test["share"]))
