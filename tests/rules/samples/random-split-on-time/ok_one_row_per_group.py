import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
ticks = pd.read_csv("ticks.csv").sort_values(["market", "timestamp"])
rows = []
for market, g in ticks.groupby("market"):
    g = g.sort_values("timestamp")
    rows.append({"market": market, "last": g["p"].iloc[-1], "mean": g["p"].mean()})
table = pd.DataFrame(rows).merge(pd.read_csv("labels.csv"), on="market")
print(cross_val_score(SVC(), table[["last", "mean"]], table["label"]))
