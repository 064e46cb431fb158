import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
X, y = df[["a", "b"]], df["y"]
m = [False, False]
if any(m):
    X = StandardScaler().fit_transform(X)
if True:
    Xa, Xb, ya, yb = train_test_split(X, y)
    print(SVC().fit(Xa, ya).score(Xb, yb))
