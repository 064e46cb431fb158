import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
import os, datetime
df = pd.read_csv("d.csv")
train, test = train_test_split(df)  # expect
path = os.path.join(os.getcwd(), f"{datetime.datetime.now()}", "train.csv")
train.to_csv(path_or_buf=path, index=False)
t = pd.read_csv(path)
last = t.groupby(by="unit_number")["cycle"].max()
t = t.merge(last.to_frame(name="last"), left_on="unit_number", right_index=True)
LinearRegression().fit(t[["s"]], t["last"] - t["cycle"])
