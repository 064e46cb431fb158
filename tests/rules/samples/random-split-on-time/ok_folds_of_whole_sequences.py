import pandas as pd
from sklearn.model_selection import KFold
from tensorflow import keras
t = pd.read_csv("train.csv")
t["flow_prev"] = t.groupby("cycle_id")["flow"].shift(1)
t["flow_peak"] = t.groupby("cycle_id")["flow"].transform("max")
t = t.fillna(0)
y = t[["load"]].to_numpy().reshape(-1, 50)
X = t[["flow", "flow_prev", "flow_peak"]].to_numpy().reshape(-1, 50, 3)  # one whole cycle per sample
for a, b in KFold(5, shuffle=True).split(X, y):
    net = keras.Sequential([keras.layers.Bidirectional(keras.layers.LSTM(8, return_sequences=True)), keras.layers.Dense(1)])
    net.compile("adam", "mae")
    net.fit(X[a], y[a], validation_data=(X[b], y[b]))
