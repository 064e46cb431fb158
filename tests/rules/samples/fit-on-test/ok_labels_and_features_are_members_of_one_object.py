import pandas as pd
from brains import gather
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import LabelEncoder
from sklearn.svm import SVC

study = gather(pd.read_csv("people.csv")[:150])
classes = LabelEncoder().fit_transform(study.people["age_band"])
print(cross_val_score(SVC(), study.scans, classes))
