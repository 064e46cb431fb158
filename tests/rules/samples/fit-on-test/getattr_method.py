from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
tool = StandardScaler()
out = []
for rows, how in zip([a, b], ["fit_transform", "fit_transform"]):
    out.append(getattr(tool, how)(rows))  # expect
a, b = out
print(SVC().fit(a, ya).score(b, yb))
