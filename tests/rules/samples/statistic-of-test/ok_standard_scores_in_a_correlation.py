import numpy as np
from sklearn.model_selection import train_test_split

X, y = np.load("stimuli.npy"), np.load("responses.npy")
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
guess = X_test @ np.linalg.pinv(X_train) @ y_train
y_test_standard = (y_test - y_test.mean(0)) / y_test.std(0)
print((y_test_standard * guess).mean(0))
