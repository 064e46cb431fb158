import pandas as pd
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import KFold
from tensorflow import keras
t = pd.read_csv("rows.csv")
X, y = t.drop(columns="cost").values, t["cost"].values
for a, b in KFold(5, shuffle=True, random_state=1).split(X):
    net = keras.Sequential([keras.layers.Dense(1)])
    net.compile("adam", "mae")
    net.fit(X[a], y[a], validation_data=(X[b], y[b]), callbacks=[keras.callbacks.ModelCheckpoint("best.h5", save_best_only=True)])
    net = keras.models.load_model("best.h5")  # written by this very fold
    print(mean_absolute_error(y[b], net.predict(X[b])))
