import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
print(df.groupby("patient_id").size())
part = df[df.patient_id != 3]
print(cross_val_score(SVC(), part[["a"]], part["y"]))  # expect
