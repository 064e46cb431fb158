import numpy as np, pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split, KFold
from sklearn.preprocessing import LabelEncoder
train = pd.read_csv("train.csv")
test = pd.read_csv("test.csv")
train["city"] = LabelEncoder().fit_transform(train["city"])
model = RandomForestClassifier().fit(train.drop(columns="y"), train["y"])
enc = LabelEncoder()
enc.fit(test["city"].unique())  # expect
test["city"] = enc.transform(test["city"])
print(model.predict(test))
