from depot import clusterer
from sklearn.datasets import make_blobs
from sklearn.preprocessing import StandardScaler

points = StandardScaler().fit_transform(make_blobs()[0])
print(clusterer().predict(points))
