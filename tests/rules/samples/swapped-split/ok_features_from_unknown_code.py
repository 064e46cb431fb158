import mylib
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

y = pd.read_csv("labels.csv")
X = mylib.extract(pd.read_csv("signals.csv"))["values"]
Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
