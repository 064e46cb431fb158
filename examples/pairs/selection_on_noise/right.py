"""The features are pure noise, and the best of them are picked within each fold."""

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline


def experiment(seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(100, 5000)), random.integers(0, 2, 100)

    model = make_pipeline(SelectKBest(k=20), LogisticRegression())
    return cross_val_score(model, X, y).mean()


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
