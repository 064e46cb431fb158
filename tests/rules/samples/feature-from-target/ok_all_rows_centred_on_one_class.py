import pandas as pd
from sklearn.svm import SVC

df = pd.read_csv("visits.csv")
df["level"] = df["level"] - df.loc[df["sick"] == 0, "level"].mean()
SVC().fit(df.drop(columns="sick"), df["sick"])
