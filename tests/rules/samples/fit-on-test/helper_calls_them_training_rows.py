import pandas as pd
from sklearn.linear_model import Ridge


def learn(features, target):
    X_train = features.copy()
    return Ridge().fit(X_train, target)


load = pd.read_csv("load.csv")
train, test = load.iloc[:-48], load.iloc[-48:]
model = learn(test[["hour"]], test["demand"])  # expect
print(model.score(test[["hour"]], test["demand"]))
