import sys
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("loans.csv")
X, y = df.drop(columns="late"), df["late"]
Xa, Xb, ya, yb = train_test_split(X, y)
model = Ridge() if "--linear" in sys.argv else SVC()
model.fit(Xa, ya)
print(model.score(Xa, ya))  # expect
