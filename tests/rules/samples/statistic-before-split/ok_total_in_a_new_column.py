import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

orders = pd.read_csv("orders.csv")
X = orders[["shop", "amount"]].copy()
for number in range(len(orders)):
    X.loc[number, "sold_so_far"] = orders.amount[orders.number < number].sum()
X_train, X_test, y_train, y_test = train_test_split(X, orders["late"], random_state=0)
print(LogisticRegression().fit(X_train, y_train).score(X_test, y_test))
