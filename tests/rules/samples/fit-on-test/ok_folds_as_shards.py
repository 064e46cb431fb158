import pandas as pd
from sklearn.model_selection import KFold, train_test_split
from sklearn.svm import SVC

table = pd.read_csv("plants.csv")
X, y = table.drop(columns="kind").values, table["kind"].values
A, B, a, b = train_test_split(X, y)
for _, shard in KFold().split(A):
    model = SVC().fit(A[shard], a[shard])
    print(model.score(A[shard], a[shard]), model.score(B, b))
