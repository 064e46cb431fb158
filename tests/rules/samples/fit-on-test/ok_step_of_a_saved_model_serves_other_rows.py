import joblib
import pandas as pd
from sklearn.preprocessing import StandardScaler

old, new = pd.read_csv("2020.csv"), pd.read_csv("2021.csv")
scaler = StandardScaler().fit(old)
model = joblib.load("forest.joblib")
print(model.predict(scaler.transform(old)), model.predict(scaler.transform(new)))
