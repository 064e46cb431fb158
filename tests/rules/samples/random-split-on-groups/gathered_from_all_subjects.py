import mylib
import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

def gather(who):
    X, y = [], []
    for subject in who:
        for run in mylib.runs(subject):
            X.append(np.load(run.a))
            y.append(np.load(run.b))
    return np.concatenate(X), np.concatenate(y)
X, y = gather(mylib.all())
Xa, Xb, ya, yb = train_test_split(X, y)  # expect
print(SVC().fit(Xa, ya).score(Xb, yb))
