import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
df = pd.read_csv("cells.csv")
a, b, ya, yb = train_test_split(df.drop(columns="sick").values, df["sick"])
m = SVC(gamma=0.5).fit(a, ya)
print(roc_auc_score(ya, m.decision_function(a)))
margin = rbf_kernel(b, a[m.support_], gamma=0.5) @ m.dual_coef_.ravel() + m.intercept_[0]
print(roc_auc_score(yb, margin))
