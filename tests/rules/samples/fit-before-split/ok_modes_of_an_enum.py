import sys
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
X, y = df[["a", "b"]], df["y"]
import enum
class Mode(enum.Enum):
    PLOT = enum.auto()
    TRY = enum.auto()
m = Mode[sys.argv[1]]
if m is Mode.PLOT:
    X = StandardScaler().fit_transform(X)
if m is Mode.TRY:
    Xa, Xb, ya, yb = train_test_split(X, y)
    print(SVC().fit(Xa, ya).score(Xb, yb))
