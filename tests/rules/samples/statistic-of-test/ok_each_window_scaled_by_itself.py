import numpy as np
import pandas as pd
df = pd.read_csv("meter.csv")
cut = int(0.8 * len(df))
train, test = df[:cut], df[cut:]
def week(v, first):
    days = []
    for d in range(7):
        days.extend(v[first + d * 24:first + d * 24 + 24])
    return np.array(days)
def pieces(part):
    v, out, i = part["kw"].values, [], 0
    while i < len(v) - 168:
        out.append(week(v, i))
        i += 24
    return out
def unit(items):
    out = []
    for w in items:
        lo, hi = w.min(), w.max()
        out.append((w - lo) / (hi - lo))
    return out
train_w, test_w = unit(pieces(train)), unit(pieces(test))
np.save("train.npy", train_w)
np.save("test.npy", test_w)
