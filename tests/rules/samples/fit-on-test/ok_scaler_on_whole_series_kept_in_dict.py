import pandas as pd
import tensorflow as tf
from sklearn.preprocessing import MinMaxScaler
names = ["a", "b", "c", "d", "e", "f"]
series, early, late, tr, te = {}, {}, {}, {}, {}
for n in names:
    series[n] = pd.read_csv(n + ".csv", index_col="Date", parse_dates=["Date"])["Close"]
for n, s in series.items():
    early[n] = s.loc[s.index < "2020-01-01"]
    late[n] = s.loc[s.index >= "2020-01-01"]
for n in names:
    sc = MinMaxScaler().fit(series[n].values.reshape(-1, 1))  # all rows: fit-before-split only
    tr[n] = sc.transform(early[n].values.reshape(-1, 1))
    te[n] = sc.transform(late[n].values.reshape(-1, 1))
net = tf.keras.Sequential([tf.keras.layers.Dense(1)])
net.compile("adam", "mse")
for n in names:
    net.fit(tr[n][:-1], tr[n][1:], validation_split=0.2)
for n in names:
    print(net.predict(te[n][:-1]))
