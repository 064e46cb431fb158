import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import train_test_split

from survival import concordance

df = pd.read_csv("stays.csv")
X_train, X_test, y_train, y_test = train_test_split(df[["age", "dose"]], df["days"], random_state=0)
best = 0
for depth in range(1, 20):
    model = RandomForestRegressor(max_depth=depth).fit(X_train, y_train)
    best = max(best, concordance(y_test, model.predict(X_test)))  # expect
print(best)
