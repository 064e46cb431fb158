import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

table = pd.read_csv("plants.csv")
X, y = table.drop(columns="kind").values, table["kind"].values


class Chart:
    def __init__(self, model):
        self.model = model

    def fit(self, X, y):
        self.model.fit(X, y)  # expect

    def score(self, X, y):
        print(self.model.score(X, y))


A, B, a, b = train_test_split(X, y)
chart = Chart(SVC())
chart.fit(A, a)
chart.fit(B, b)
chart.score(B, b)
