import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

def report(model, rows, answers):
    print(model.score(rows, answers))
df = pd.read_csv("d.csv")
X, y = df[["a", "b"]], df["y"]
Xa, Xb, ya, yb = train_test_split(X, y)
report(SVC().fit(X, y), Xb, yb)  # expect
