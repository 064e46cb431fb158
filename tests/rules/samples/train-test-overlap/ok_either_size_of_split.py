import sys
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("loans.csv")
X, y = df.drop(columns="late"), df["late"]
if "--quick" in sys.argv:
    Xa, Xb, ya, yb = train_test_split(X, y, test_size=0.8)
else:
    Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
