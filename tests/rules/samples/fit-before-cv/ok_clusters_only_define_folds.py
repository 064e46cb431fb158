import mylib
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.model_selection import GroupKFold
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
df["block"] = KMeans(5).fit_predict(df[["lat", "lon"]])
for a, b in GroupKFold().split(df, groups=df["block"]):
    train, test = df.iloc[a], df.iloc[b]
    print(SVC().fit(train[mylib.COLS], train.y).score(test[mylib.COLS], test.y))
