import pandas as pd
from scipy.stats import ks_2samp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score


def gap(chances, truth):
    bad = truth == 1
    return ks_2samp(chances[bad], chances[~bad])[0]


past, later = pd.read_csv("past.csv"), pd.read_csv("later.csv")
inputs = ["income", "age"]
model = LogisticRegression().fit(past[inputs], past["default"])
print(roc_auc_score(past["default"], model.predict_proba(past[inputs])[:, 1]))
print(gap(model.predict_proba(later[inputs])[:, 1], later["default"]))
