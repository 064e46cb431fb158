import pandas as pd
from sklearn.svm import SVC
parts = {}
for n in range(1, 11):
    df = pd.read_csv(f"batch{n}.csv")
    parts[n] = {"X": df.drop(columns="y"), "y": df["y"]}
for n in range(2, 11):
    model = SVC().fit(parts[n - 1]["X"], parts[n - 1]["y"])
    print(model.score(parts[n]["X"], parts[n]["y"]))
