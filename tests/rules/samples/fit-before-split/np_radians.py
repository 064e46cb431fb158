import numpy as np, pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split, KFold
from sklearn.cluster import KMeans
df = pd.read_csv("d.csv")
km = KMeans(4).fit(np.c_[np.cos(np.radians(df["a"].values)), np.sin(np.radians(df["b"].values))])  # expect
df["zone"] = km.labels_
X, y = df[["size", "zone"]], df["y"]
Xa, Xb, ya, yb = train_test_split(X, y)
print(RandomForestClassifier().fit(Xa, ya).score(Xb, yb))
