"""Both generators hold the whole table, and each serves the positions that it is given."""

import keras
import numpy as np
import pandas as pd


class Windows(keras.utils.Sequence):
    def __init__(self, values, targets, ends):
        self.values, self.targets, self.ends = values, targets, ends

    def __getitem__(self, batch):
        x, y = np.zeros((32, 2)), np.zeros(32)
        for place, end in enumerate(self.ends[batch * 32 : (batch + 1) * 32]):
            x[place] = self.values[end - 24 : end, :]
            y[place] = self.targets[end]
        return x, y


hours = pd.read_csv("hours.csv")
values, targets = hours[["wind", "rain"]].values, hours["load"].values
summer, winter = np.load("summer.npy"), np.load("winter.npy")
model = keras.Sequential([keras.layers.Dense(1)])
model.compile(loss="mse")
model.fit(Windows(values, targets, np.intersect1d(hours.index, summer)))
print(model.evaluate(Windows(values, targets, np.intersect1d(hours.index, winter))))
