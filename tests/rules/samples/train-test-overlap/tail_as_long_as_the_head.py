from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

X, y = load_diabetes(return_X_y=True)
most = int(0.8 * len(X))
model = Ridge().fit(X[:most], y[:most])
print(model.score(X[-most:], y[-most:]))  # expect
