import numpy as np
import pandas as pd

readings = pd.read_csv("sensors.csv", index_col=0, parse_dates=True)
weekday = np.tile(readings.index.dayofweek, [1, readings.shape[1], 1]).transpose((2, 1, 0))
x = np.concatenate([np.expand_dims(readings.values, axis=-1), weekday], axis=-1)
x_train, x_val = x[:800], x[800:]
np.savez("parts.npz", train=x_train, val=x_val)
