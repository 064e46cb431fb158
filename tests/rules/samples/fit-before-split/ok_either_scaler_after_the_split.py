import sys
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pd.read_csv("loans.csv")
X, y = df.drop(columns="late"), df["late"]
Xa, Xb, ya, yb = train_test_split(X, y)
scaler = MinMaxScaler() if "--unit" in sys.argv else StandardScaler()
Xa = scaler.fit_transform(Xa)
Xb = scaler.transform(Xb)
print(SVC().fit(Xa, ya).score(Xb, yb))
