"""Copies of a row share its label, so dropping the sample's labels takes them all away."""

import pandas as pd
from sklearn.svm import SVC

drawn = pd.read_csv("customers.csv").sample(frac=1, replace=True)
known = drawn.sample(frac=0.8)
unseen = drawn.drop(known.index)
model = SVC().fit(known[["age", "income"]], known["churn"])
print(model.score(unseen[["age", "income"]], unseen["churn"]))
