import keras
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
norm = keras.layers.Normalization()
norm.adapt(X)  # expect
net = keras.Sequential([norm, keras.layers.Dense(1)])
net.compile("adam", "mse")
net.fit(a, ya)
print(net.evaluate(b, yb))
