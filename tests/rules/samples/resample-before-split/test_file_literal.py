import pandas as pd, numpy as np
from imblearn.combine import SMOTEENN
train_df, test_df = pd.read_csv("train.csv"), pd.read_csv("test.csv")
a, b = SMOTEENN().fit_resample(train_df.drop(columns="y"), train_df["y"])
c, d = SMOTEENN().fit_resample(test_df.drop(columns="y"), test_df["y"])  # expect
np.save("a.npy", np.c_[a, b]); np.save("b.npy", np.c_[c, d])
