import sys
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pd.read_csv("loans.csv")
X, y = df.drop(columns="late"), df["late"]
if sys.argv[1] == "raw":
    print("as it is")
elif sys.argv[1] == "scaled":
    X = StandardScaler().fit_transform(X)  # expect
else:
    X = X.abs()
Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
