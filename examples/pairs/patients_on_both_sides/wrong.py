"""Each patient has ten visits, and the split parts visits, so the model knows the patients."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split


def experiment(seed):
    random = np.random.default_rng(seed)
    ill = random.integers(0, 2, 100)
    build = random.normal(size=(100, 6)) + 0.3 * ill[:, None]
    patient = np.arange(1000) // 10
    readings = ["pulse", "pressure", "sugar", "iron", "weight", "sleep"]
    visits = pd.DataFrame(build[patient] + random.normal(0, 0.2, (1000, 6)), columns=readings)
    visits["patient_id"] = patient
    visits["ill"] = ill[patient]
    visits["visit"] = visits.groupby("patient_id").cumcount()
    X, y = visits[[*readings, "visit"]], visits["ill"]

    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=seed)
    return RandomForestClassifier(30, random_state=seed).fit(X_train, y_train).score(X_test, y_test)


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
