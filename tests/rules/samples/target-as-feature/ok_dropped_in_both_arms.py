import sys
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("loans.csv")
if "--short" in sys.argv:
    X = df[["amount", "term"]]
else:
    X = df.drop(columns="late")
y = df["late"]
Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
