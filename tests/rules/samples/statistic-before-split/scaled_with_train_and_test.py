import numpy as np, pandas as pd
train, test = pd.read_csv("train.csv").values, pd.read_csv("test.csv").values
both = np.concatenate((train, test)); lo, hi = np.min(both, axis=0), np.max(both, axis=0)  # expect
np.save("a.npy", (train - lo) / (hi - lo)); np.save("b.npy", (test - lo) / (hi - lo))
