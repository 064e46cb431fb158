import numpy as np, pandas as pd, matplotlib.pyplot as plt
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve, accuracy_score
from sklearn.model_selection import train_test_split
df = pd.read_csv("a.csv")
Xa, Xb, ya, yb = train_test_split(df.drop(columns="y"), df["y"])
m = LogisticRegression().fit(Xa, ya)
fpr, tpr, cuts = roc_curve(yb, m.predict_proba(Xb)[:, 1])
i = np.argmax(tpr - fpr)
plt.scatter(fpr[i], tpr[i], label=f"cut {cuts[i]}")
print(accuracy_score(yb, m.predict(Xb)))
