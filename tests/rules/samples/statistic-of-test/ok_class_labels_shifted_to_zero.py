import numpy as np
y_train = np.loadtxt("train/y_train.txt")
y_test = np.loadtxt("test/y_test.txt")
y_train -= np.min(y_train)  # classes 1..6 become 0..5
y_test -= np.min(y_test)
np.savez("labels.npz", train=y_train, test=y_test)
