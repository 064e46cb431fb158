import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

df = pd.read_csv('d.csv')
df["t"] = pd.to_datetime(df["t"])
df["a"] = (df["t"].max() - df["t"]).dt.days
train, test = train_test_split(df)
print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
