"""The minimum is over the corners of one shape."""

import pandas as pd
import shapes
from sklearn.svm import SVC


def leftmost(shape):
    corners = list(shape.outline.corners)
    return min([corners[n][0] for n in range(len(corners))])


train, test = shapes.read("train.shp"), shapes.read("test.shp")
train["left"] = train.geometry.apply(leftmost)
test["left"] = test.geometry.apply(leftmost)
model = SVC().fit(train[["left"]], train["roof"])
print(pd.Series(model.predict(test[["left"]])))
