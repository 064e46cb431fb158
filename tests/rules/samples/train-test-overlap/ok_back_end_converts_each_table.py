import numpy as np
from depot import back_end
from sklearn.svm import SVC

xp = back_end()
X_train = xp.asarray(np.load("first.npy"))
X_test = xp.asarray(np.load("second.npy"))
model = SVC().fit(X_train, np.load("first_labels.npy"))
print(model.score(X_test, np.load("second_labels.npy")))
