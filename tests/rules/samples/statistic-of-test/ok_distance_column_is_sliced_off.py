import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

table = pd.read_csv("flats.csv")
X_train, X_test, y_train, y_test = train_test_split(table.drop(columns="rent"), table["rent"], random_state=0)
model = Ridge().fit(X_train, y_train)
points = X_test.values
distance = np.sum(np.abs(points - points[0]) / points.std(axis=0), axis=1)
with_distance = np.append(points, distance.reshape(-1, 1), axis=1)
print(model.predict(with_distance[:, :-1]))
