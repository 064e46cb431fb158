"""The lists hold the fields, or the characters, of one row."""

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("customers.csv")
df["spent"] = df.apply(lambda row: np.mean([row["spring"], row["autumn"]]), axis=1)
df["widest"] = df["note"].apply(lambda text: max([ord(each) for each in text]))
X_train, X_test, y_train, y_test = train_test_split(df[["spent", "widest"]], df["churn"])
print(SVC().fit(X_train, y_train).score(X_test, y_test))
