import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
df["a"] = df.groupby("patient_id")["y"].shift(1)
print(cross_val_score(SVC(), df[["a"]], df["y"]))
