import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
X, y = df[["a", "b"]], df["y"]
Xa, Xb, ya, yb = train_test_split(X, y)
Xa = StandardScaler().fit_transform(Xa)
model = SVC().fit(Xa[ya == 0], ya[ya == 0])
print(model.predict(Xa[ya == 1]))
