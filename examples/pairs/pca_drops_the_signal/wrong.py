"""The classes differ along the direction of least variance, which PCA is told to drop."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline


def experiment(seed):
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, 600)
    X = np.column_stack([random.normal(0, 5, (600, 4)), y + random.normal(0, 0.25, 600)])
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=seed)

    model = make_pipeline(PCA(n_components=4), LogisticRegression())
    return model.fit(X_train, y_train).score(X_test, y_test)


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
