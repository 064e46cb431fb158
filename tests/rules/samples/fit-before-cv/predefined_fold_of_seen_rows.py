import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
scaled = StandardScaler().fit_transform(X)  # expect
fold = PredefinedSplit(np.where(np.arange(len(X)) % 4, -1, 0))
print(GridSearchCV(SVC(), {"C": [0.1, 1, 10]}, cv=fold).fit(scaled, y).best_score_)
