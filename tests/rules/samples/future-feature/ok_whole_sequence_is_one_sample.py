import pandas as pd
from tensorflow import keras
t = pd.read_csv("train.csv")
t["flow_next"] = t.groupby("cycle_id")["flow"].shift(-1)
t = t.fillna(0)
y = t[["load"]].to_numpy().reshape(-1, 50)
X = t[["flow", "flow_next"]].to_numpy().reshape(-1, 50, 2)  # one whole cycle per sample
net = keras.Sequential([keras.layers.Bidirectional(keras.layers.LSTM(8, return_sequences=True)), keras.layers.Dense(1)])
net.compile("adam", "mae")
net.fit(X, y)
