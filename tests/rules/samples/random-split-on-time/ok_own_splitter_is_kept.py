# An instance of a subclass of the library's class is one of that class, so the fallback is not reached.
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import BaseCrossValidator, ShuffleSplit


class Blocks(BaseCrossValidator):
    pass


def resolved(cv):
    if isinstance(cv, BaseCrossValidator):
        return cv
    return ShuffleSplit(n_splits=1)


df = pd.read_csv("sales.csv", parse_dates=["date"]).sort_values("date")
df["yesterday"] = df["sales"].shift(1)
X, y = df[["yesterday", "temp"]], df["sales"]
for past, future in resolved(Blocks()).split(X, y):
    print(Ridge().fit(X.iloc[past], y.iloc[past]).score(X.iloc[future], y.iloc[future]))
