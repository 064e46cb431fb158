from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

X, y = load_diabetes(return_X_y=True)
most, rest = int(0.7 * len(X)), int(0.3 * len(X))
model = Ridge().fit(X[:most], y[:most])
print(model.score(X[-rest:], y[-rest:]))
