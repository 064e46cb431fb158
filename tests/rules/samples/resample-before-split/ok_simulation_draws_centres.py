import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

centres = np.array([[0.0, 0.0], [1.0, 1.0]])
y = np.random.randint(centres.shape[0], size=200)
X = centres[y] + 0.1
X_train, X_test, y_train, y_test = train_test_split(X, y)
print(SVC().fit(X_train, y_train).score(X_test, y_test))
