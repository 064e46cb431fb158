import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
df = pd.concat([part.dropna() for _, part in df.groupby("patient_id")])
print(cross_val_score(SVC(), df[["a"]], df["y"]))  # expect
