import pandas as pd
from sklearn.svm import SVC
X, X_test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
y = X["label"]
X = X.drop(columns="label")
ids = X_test["id"]
X_test = X_test.drop(columns="id")  # only test.csv has it, or predict would raise
model = SVC().fit(X, y)
pd.DataFrame({"Id": ids, "label": model.predict(X_test)}).to_csv("submission.csv")
