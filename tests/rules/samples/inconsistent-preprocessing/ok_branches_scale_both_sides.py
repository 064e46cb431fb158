import pandas as pd
import settings
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

homes = pd.read_csv("homes.csv")
X, X_val, y, y_val = train_test_split(homes[["area", "age"]].abs(), homes["price"], random_state=0)
scaler = StandardScaler()
if settings.wants_scaling():
    X = scaler.fit_transform(X)
model = Ridge().fit(X, y)
if not settings.wants_raw_values():
    X_val = scaler.transform(X_val)
print(model.score(X_val, y_val))
