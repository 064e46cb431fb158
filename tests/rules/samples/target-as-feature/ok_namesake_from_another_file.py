"""An earlier model's predictions go by the name of the target."""

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

customers = pd.read_csv("customers.csv")
predicted = pd.read_csv("first_stage.csv", index_col=0)
X = np.hstack([customers[["age", "income"]].values, predicted[["churn"]].values])
print(cross_val_score(SVC(), X, customers["churn"]))
