"""Numbered afresh, the copies of a row have labels of their own."""

import pandas as pd
from sklearn.svm import SVC

drawn = pd.read_csv("customers.csv").sample(frac=1, replace=True).reset_index(drop=True)  # expect
known = drawn.sample(frac=0.8)
unseen = drawn.drop(known.index)
model = SVC().fit(known[["age", "income"]], known["churn"])
print(model.score(unseen[["age", "income"]], unseen["churn"]))
