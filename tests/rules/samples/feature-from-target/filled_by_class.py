import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
df = pd.read_csv("a.csv")
typical = df.groupby("label").apply(lambda g: g.median()).to_dict()  # expect
df["bp"] = df.apply(lambda r: typical["bp"][r["label"]] if pd.isnull(r["bp"]) else r["bp"], axis=1)
Xa, Xb, ya, yb = train_test_split(df[["bp", "age"]], df["label"])
print(RandomForestClassifier().fit(Xa, ya).score(Xb, yb))
