import pandas as pd
from sklearn.linear_model import Ridge

flats = pd.read_csv("flats.csv")
parts = {name: rows for name, rows in flats.groupby("part")}
model = Ridge().fit(parts["train"][["area"]], parts["train"]["rent"])
print(model.score(parts["train"][["area"]], parts["train"]["rent"]))  # expect
