import numpy as np, pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split, KFold
df = pd.read_csv("d.csv")
sick = df["y"] == 1
part = df.loc[sick, "level"]
df.loc[sick, "level"] = part.fillna(part.median())  # expect
X, y = df.drop(columns="y"), df["y"]
Xa, Xb, ya, yb = train_test_split(X, y)
print(RandomForestClassifier().fit(Xa, ya).score(Xb, yb))
