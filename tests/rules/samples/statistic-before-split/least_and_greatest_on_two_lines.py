import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
X, y = df[["a", "b"]], df["y"]
lo = X.min()  # expect
hi = X.max()
X = (X - lo) / (hi - lo)
Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
