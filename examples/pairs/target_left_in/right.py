"""The target is taken out of the table."""

import pandas as pd
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split


def experiment(seed):
    readings, outcome = make_classification(800, 4, class_sep=0.5, random_state=seed)
    customers = pd.DataFrame(readings, columns=["months", "complaints", "spend", "visits"])
    customers["churned"] = outcome

    X, y = customers.drop(columns=["churned"]), customers["churned"]
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=seed)
    return LogisticRegression().fit(X_train, y_train).score(X_test, y_test)


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
