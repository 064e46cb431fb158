import pandas as pd
from sklearn.cluster import KMeans
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("d.csv")
df["block"] = KMeans(5).fit_predict(StandardScaler().fit_transform(df[["lat", "lon"]]))
for a, b in GroupKFold().split(df, groups=df["block"]):
    train, test = df.iloc[a], df.iloc[b]
    train.to_csv("a.csv")
