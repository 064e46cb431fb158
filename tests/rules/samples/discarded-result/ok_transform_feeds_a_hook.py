from depot import watch
from sklearn.datasets import load_iris
from sklearn.preprocessing import StandardScaler

X = load_iris().data
scaler = StandardScaler().fit(X)
seen = watch(scaler)
scaler.transform(X)
print(seen)
