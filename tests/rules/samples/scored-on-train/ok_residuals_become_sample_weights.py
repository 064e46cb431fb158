import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import HuberRegressor
from sklearn.model_selection import train_test_split
df = pd.read_csv("homes.csv")
a, b, ya, yb = train_test_split(df.drop(columns="price"), df["price"])
helper = HuberRegressor().fit(a, ya)
gap = np.abs(ya - helper.predict(a))  # per-row weights, not a score
w = np.where(gap <= 1.0, 1.0, 1.0 / gap)
print("mean weight", w.mean())
print(RandomForestRegressor().fit(a, ya, sample_weight=w).score(b, yb))
