import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

df = pd.read_csv("d.csv")
print(df.groupby("patient_id").size())
def one(part):
    print(cross_val_score(SVC(), part[["a"]], part["y"]))
df.groupby("patient_id").apply(one)
