import numpy as np, pandas as pd
from sklearn.svm import SVC
made = pd.DataFrame(np.random.rand(76, 5), columns=[f"m{i}" for i in range(5)])
made.insert(0, "label", ["a"] * 38 + ["b"] * 38)
made.insert(0, "sample", range(76))
made.to_csv("t.csv", index=False)
df = pd.read_csv("t.csv")
SVC().fit(df.iloc[:, 2:], df["label"])
