import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("sales.csv", parse_dates=["date"]).sort_values("date")
train, test = df[df["date"] < "2021-01-01"], df[df["date"] >= "2020-01-01"]
print(Ridge().fit(train[["temp"]], train["sales"]).score(test[["temp"]], test["sales"]))  # expect
