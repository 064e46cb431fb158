import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_predict

drawn = pd.read_csv("trial.csv").sample(frac=1, replace=True)  # expect
expected = cross_val_predict(Ridge(), drawn[["age", "weight"]], drawn["outcome"])
print(r2_score(drawn["outcome"], expected))
