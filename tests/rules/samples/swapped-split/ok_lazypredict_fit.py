import pandas as pd
from lazypredict.Supervised import LazyClassifier
from sklearn.model_selection import train_test_split
df = pd.read_csv("a.csv")
X, y = df.drop(columns="y"), df["y"]
Xa, Xb, ya, yb = train_test_split(X, y)
board, _ = LazyClassifier().fit(Xa, Xb, ya, yb)
