import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

model = LogisticRegression().fit(np.load("x.npy"), np.load("y.npy"))
chances = model.predict_proba(np.load("other_x.npy"))[:, 1]
chances[chances > 1] = 1
print(roc_auc_score(np.load("other_y.npy"), chances))
chances[chances >= 0.4] = 1
chances[chances < 0.4] = 0
print(roc_auc_score(np.load("other_y.npy"), chances))  # expect
