import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
def run(features, labels):
    both = pd.concat([features, labels.rename("label"), pd.read_csv("info.csv")], axis=1)
    train = both.iloc[:800]
    cols = [c for c in features.columns]
    LinearRegression().fit(train[cols].values, train["label"].values)
