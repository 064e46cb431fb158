"""Will a random walk be higher in 20 days? Nobody can know, but the days are shuffled."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split


def experiment(seed):
    random = np.random.default_rng(seed)
    days = pd.DataFrame({"price": random.normal(size=1000).cumsum()})
    days["month"] = days["price"].rolling(30).mean()
    days["quarter"] = days["price"].rolling(90).mean()
    days["later"] = days["price"].shift(-20)
    days = days.dropna()
    X, y = days[["price", "month", "quarter"]], days["later"] > days["price"]

    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=seed)
    return RandomForestClassifier(30, random_state=seed).fit(X_train, y_train).score(X_test, y_test)


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
