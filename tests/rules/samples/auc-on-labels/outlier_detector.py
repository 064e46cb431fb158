import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_curve
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
m = IsolationForest().fit(train.drop(columns="y"))
fpr, tpr, _ = roc_curve(test.y, m.predict(test.drop(columns="y")))  # expect
