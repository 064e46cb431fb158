import mylib
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
X, y = df[["a", "b"]], df["y"]
sides = [*train_test_split(df), *mylib.more()]
part = sides[mylib.number()]
rows = StandardScaler().fit_transform(part[["a"]])
print(SVC().fit(rows, part["y"]).predict(rows))
