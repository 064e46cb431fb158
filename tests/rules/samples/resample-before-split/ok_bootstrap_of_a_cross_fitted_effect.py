# The folds give residuals for an estimate, whose spread the bootstrap measures. Nothing is scored.
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_predict

trial = pd.read_csv("trial.csv")
for _ in range(200):
    drawn = trial.sample(frac=1, replace=True)
    expected = cross_val_predict(Ridge(), drawn[["age", "weight"]], drawn["outcome"])
    print(LinearRegression().fit(drawn[["dose"]], drawn["outcome"] - expected).coef_)
