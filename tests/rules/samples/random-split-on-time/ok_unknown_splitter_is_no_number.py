import mylib
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.model_selection import cross_val_score

def check(X, y, cv):
    if cv is None or cv == -1 or isinstance(cv, int):
        cv = KFold(5, shuffle=True)
    print(cross_val_score(Ridge(), X, y, cv=cv))
df = pd.read_csv("d.csv")
check(df[["y"]].shift(1), df["y"], mylib.ForwardFolds())
