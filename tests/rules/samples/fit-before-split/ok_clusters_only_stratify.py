import pandas as pd
from sklearn.cluster import KMeans
from sklearn.model_selection import train_test_split

df = pd.read_csv("d.csv")
df["block"] = KMeans(5).fit_predict(df[["lat", "lon"]])
train, test = train_test_split(df, stratify=df["block"])
train.to_csv("train.csv")
test.to_csv("test.csv")
