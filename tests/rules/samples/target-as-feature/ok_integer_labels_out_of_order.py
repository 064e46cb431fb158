import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("d.csv", header=None)
df.columns = [2, 1, 0]
X, y = df[[0, 1]], df.iloc[:, 0]
Xa, Xb, ya, yb = train_test_split(X, y)
print(SVC().fit(Xa, ya).score(Xb, yb))
