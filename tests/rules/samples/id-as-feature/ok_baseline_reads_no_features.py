import pandas as pd
from sklearn.dummy import DummyClassifier

orders = pd.read_csv("orders.csv")
floor = DummyClassifier().fit(orders[["Id"]], orders["returned"])
