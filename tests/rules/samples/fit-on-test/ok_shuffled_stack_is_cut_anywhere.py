import mylib
import numpy as np
import pandas as pd
from sklearn.svm import SVC

df = pd.concat([pd.read_csv("test.csv"), pd.read_csv("train.csv")])
df = df.iloc[np.random.permutation(len(df))]
first = df[: mylib.size()]
print(SVC().fit(first[["a"]], first["y"]).score(first[["a"]], first["y"]))
