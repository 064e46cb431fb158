import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score
from tensorflow import keras
def gather(held):
    t = pd.read_csv("clips.csv")
    fit_x, fit_y, held_x, held_y = [], [], [], []
    for _, r in t.iterrows():
        if r["fold"] == held:  # each row goes to one side only
            held_x.append(np.log1p(r["wave"]))
            held_y.append(r["kind"])
        else:
            fit_x.append(np.log1p(r["wave"]))
            fit_y.append(r["kind"])
    return np.array(fit_x), np.array(fit_y), np.array(held_x), np.array(held_y)
Xa, ya, Xb, yb = gather(3)
net = keras.Sequential([keras.layers.Dense(4, activation="softmax")])
net.fit(Xa, ya, validation_data=(Xb, yb))
print(accuracy_score(yb, np.argmax(net.predict(Xb), axis=1)))
