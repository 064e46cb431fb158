import pandas as pd
from places import regions
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC


class Decoder:
    wants_folds = False


table = pd.read_csv("scans.csv")
for region in regions():
    wants_folds = getattr(Decoder(), "wants_folds", True)
    if wants_folds:
        print(cross_val_score(SVC(), table[["a"]], table["task"], groups=table["run"]))
