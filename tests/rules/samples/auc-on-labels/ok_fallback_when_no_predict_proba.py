import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
class Blend:
    def __init__(self, top=None):
        self.top = top if top is not None else LogisticRegression()
    def fit(self, X, y):
        self.fitted = clone(self.top).fit(X, y)
    def predict_proba(self, X):
        if hasattr(self.fitted, "predict_proba"):
            return self.fitted.predict_proba(X)
        hard = self.fitted.predict(X)  # never reached with a logistic regression
        return np.column_stack([1 - hard, hard])
df = pd.read_csv("loans.csv")
a, b, ya, yb = train_test_split(df.drop(columns="bad"), df["bad"])
m = Blend()
m.fit(a, ya)
print(roc_auc_score(yb, m.predict_proba(b)[:, 1]))
