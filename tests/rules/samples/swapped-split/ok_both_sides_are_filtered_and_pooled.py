"""Features and labels both hold some rows of each side."""

import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

first, second = train_test_split(pd.read_csv("customers.csv"))
pool = pd.concat([first[first["age"] > 18], second[second["age"] > 18]])
SVC().fit(pool.drop(columns="churn"), pool["churn"])
