import pandas as pd
from sklearn.cluster import KMeans

df = pd.read_csv("d.csv")
df["block"] = KMeans(5).fit_predict(df[["lat", "lon"]])
train, test = df[df.block != 0], df[df.block == 0]
train.to_csv("a.csv")
