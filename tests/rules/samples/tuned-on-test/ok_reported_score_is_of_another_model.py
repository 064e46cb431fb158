import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import train_test_split
from xgboost import XGBClassifier, plot_importance
t = pd.read_csv("rows.csv")
X_train, X_test, y_train, y_test = train_test_split(t.drop(columns="sick"), t["sick"])
plain = LogisticRegression().fit(X_train, y_train)
booster = XGBClassifier()
booster.fit(X_train, y_train, early_stopping_rounds=5, eval_set=[(X_test, y_test)])
plot_importance(booster)  # never scored
print(classification_report(y_test, plain.predict(X_test)))
