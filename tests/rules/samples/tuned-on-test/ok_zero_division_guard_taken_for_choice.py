import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
def table(truth, p):
    out = []
    for cut in (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9):
        flag = (p >= cut).astype(int)
        hits = int(((truth == 1) & (flag == 1)).sum())
        misses = int(((truth == 1) & (flag == 0)).sum())
        out.append({"cut": cut, "recall": hits / max(hits + misses, 1)})  # nothing is chosen
    return out
df = pd.read_csv("loans.csv")
a, b, ya, yb = train_test_split(df.drop(columns="bad"), df["bad"])
for c in (0.1, 1.0):
    p = LogisticRegression(C=c).fit(a, ya).predict_proba(b)[:, 1]
    print(average_precision_score(yb, p))
    print(table(yb.values, p))
