import pandas as pd
from sklearn.model_selection import KFold
from sklearn.svm import SVC

table = pd.read_csv("plants.csv")
X, y = table.drop(columns="kind").values, table["kind"].values
for _, held in KFold().split(X):
    model = SVC().fit(X[held], y[held])  # expect
    print(model.score(X[held], y[held]))
