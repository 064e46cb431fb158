import keras
import matplotlib.pyplot as plt
import numpy as np
from sklearn.model_selection import train_test_split

X_train, X_test, y_train, y_test = train_test_split(np.load("x.npy"), np.load("y.npy"))
net = keras.Sequential([keras.layers.Dense(1, activation="sigmoid")])
run = net.fit(X_train, y_train, epochs=50, validation_data=(X_test, y_test))
plt.axvline(np.argmin(run.history["val_loss"]))
plt.ylim(0, max(run.history["val_loss"]))
print(max(run.history["accuracy"]), run.history["val_accuracy"][-1], net.evaluate(X_test, y_test))
