import joblib
import pandas as pd
from sklearn.metrics import accuracy_score
model = joblib.load("model.pkl")
df = pd.read_csv("recent.csv")
X_test, y_test = df.drop(columns="bad"), df["bad"]
pred = model.predict(X_test)
per_region = []
for region in X_test["region"].unique():
    here = X_test["region"] == region
    per_region.append(accuracy_score(y_test[here], pred[here]))
print("gap between regions", max(per_region) - min(per_region))  # nothing is chosen
