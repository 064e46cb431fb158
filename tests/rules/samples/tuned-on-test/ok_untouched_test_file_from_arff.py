import pandas as pd
from scipy.io import arff
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from tensorflow import keras
def table(path):
    return pd.DataFrame(arff.loadarff(path)[0])
t = table("motor_TRAIN.arff")
Xa, Xv, ya, yv = train_test_split(t.iloc[:, :-1], t.iloc[:, -1])
net = keras.Sequential([keras.layers.Dense(4), keras.layers.Dense(20)])
net.compile("adam", "mae")
net.fit(Xa, Xa, validation_data=(Xv, Xv), callbacks=[keras.callbacks.EarlyStopping()])
print(accuracy_score(yv, keras.losses.mae(net.predict(Xv), Xv) < 0.5))
fresh = table("motor_TEST.arff")  # an untouched set exists, and is scored
X_test, y_test = fresh.iloc[:, :-1], fresh.iloc[:, -1]
print(accuracy_score(y_test, keras.losses.mae(net.predict(X_test), X_test) < 0.5))
