from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

def ready(tool, rows):
    if not hasattr(tool, "mean_"):
        tool.fit(rows)
    return tool.transform(rows)
X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
tool = StandardScaler()
a, b = ready(tool, a), ready(tool, b)
print(SVC().fit(a, ya).score(b, yb))
