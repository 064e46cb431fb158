import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

visits = pd.read_csv("visits.csv")
early, late = visits[visits["year"] < 2020], visits[visits["year"] == 2020]
scaler = StandardScaler()
both = np.vstack([scaler.fit_transform(early[["age", "dose"]]), scaler.transform(late[["age", "dose"]])])
fold = PredefinedSplit([-1] * len(early) + [0] * len(late))
search = GridSearchCV(SVC(), {"C": [0.1, 1, 10]}, cv=fold)
print(search.fit(both, pd.concat([early, late])["cured"]).best_score_)
