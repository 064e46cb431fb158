import pandas as pd
from sklearn.linear_model import Ridge
votes = pd.read_csv("votes.csv")[["name", "share"]]
df = pd.read_csv("players.csv").merge(votes, on="name")
df = df.apply(pd.to_numeric, errors="ignore")
df["gb"] = pd.to_numeric(df["gb"].str.replace("-", "0"))
df.to_csv("all.csv")
stats = pd.read_csv("all.csv", index_col=0)
train = stats[stats["year"] < 2021]
Ridge().fit(train[["age", "gb"]], train["share"])
