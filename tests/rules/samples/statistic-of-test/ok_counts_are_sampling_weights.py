"""The shares only say how often each row is drawn."""

import pandas as pd

train = pd.read_csv("train.csv")
test = pd.read_csv("test.csv")
shares = test["region"].value_counts(normalize=True).to_dict()
print(test.sample(500, weights=test["region"].apply(lambda region: 1 / shares[region])))
