import sys
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pd.read_csv("loans.csv")
X, y = df.drop(columns="late"), df["late"]
Xa, Xb, ya, yb = train_test_split(X, y)
scaler = StandardScaler()
Xa = scaler.fit_transform(Xa)
if "--refit" in sys.argv:
    Xb = scaler.fit_transform(Xb)  # expect
else:
    Xb = scaler.transform(Xb)
print(SVC().fit(Xa, ya).score(Xb, yb))
