from depot import anchors, batch
from sklearn.datasets import load_wine
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
X = StandardScaler().fit_transform(X)
chosen = batch()
model = SVC().fit(X[chosen, :], y[chosen])
print(model.predict(X[anchors(), :]))
