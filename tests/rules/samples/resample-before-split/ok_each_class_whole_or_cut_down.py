import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

df = pd.read_csv("d.csv")
kept = []
for label in df["y"].unique():
    part = df[df["y"] == label]
    if len(part) > 50:
        kept.append(part.sample(50))
    else:
        kept.append(part)
train, test = train_test_split(pd.concat(kept))
print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
