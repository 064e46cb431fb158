import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import check_random_state

generator = check_random_state(0)
centres = generator.randn(3, 8)
X = np.repeat(centres, repeats=50, axis=0) + generator.randn(150, 8)
y = np.repeat(range(3), repeats=50)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
print(KNeighborsClassifier().fit(X_train, y_train).score(X_test, y_test))
