import numpy as np, pandas as pd, keras
from sklearn.preprocessing import MinMaxScaler
from signals import indicators, build
def load():
    d = pd.read_csv("p.csv").values
    return d, MinMaxScaler().fit_transform(indicators(d))
a, b = load(); n = int(len(a) * 0.9)
net = keras.Model(*build()); net.fit([a[:n], b[:n]], a[:n, 0]); net.save("m.h5")
a, b = load(); a_test, b_test = a[n:], b[n:]
for u, v in zip(a_test[0:-1], b_test[0:-1]):
    print(keras.models.load_model("m.h5").predict([[u], [v]]))
