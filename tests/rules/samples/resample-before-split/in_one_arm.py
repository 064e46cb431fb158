import sys
import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("loans.csv")
X, y = df.drop(columns="late"), df["late"]
if "--balance" in sys.argv:
    X, y = SMOTE().fit_resample(X, y)  # expect
else:
    print("not balanced")
Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
