import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("d.csv")
print(df.groupby("id")["y"].mean())
Ridge().fit(df[["a", "id"]], df["y"])
