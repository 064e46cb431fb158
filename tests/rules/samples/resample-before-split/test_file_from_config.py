import pandas as pd
from imblearn.combine import SMOTEENN
import numpy as np
class Stage:
    def __init__(self, artifact):
        self.artifact = artifact
    def run(self):
        train_df = pd.read_csv(self.artifact.trained_file_path)
        test_df = pd.read_csv(self.artifact.test_file_path)
        a, b = SMOTEENN().fit_resample(train_df.drop(columns="y"), train_df["y"])
        c, d = SMOTEENN().fit_resample(test_df.drop(columns="y"), test_df["y"])  # expect
        np.save(self.artifact.train_out, np.c_[a, b])
        np.save(self.artifact.test_out, np.c_[c, d])
