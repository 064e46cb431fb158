"""A sensor drifts, and the test rows show it, as single new readings would."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler


def experiment(seed):
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, 800)
    drift = np.repeat([0, 2], [600, 200])
    X = (3 * y + drift + random.normal(size=800)).reshape(-1, 1)
    X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)

    scaler = StandardScaler()
    X_train = scaler.fit_transform(X_train)
    X_test = scaler.transform(X_test)
    return LogisticRegression().fit(X_train, y_train).score(X_test, y_test)


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
