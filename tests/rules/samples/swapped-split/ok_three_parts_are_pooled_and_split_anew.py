"""The three parts make up the whole table again, so the first splits part nothing."""

import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

first, rest = train_test_split(pd.read_csv("customers.csv"), test_size=0.2)
second, third = train_test_split(rest, test_size=0.5)
known, unseen = train_test_split(pd.concat([first, second, third]), random_state=1)
model = SVC().fit(known.drop(columns="churn"), known["churn"])
print(model.score(unseen.drop(columns="churn"), unseen["churn"]))
