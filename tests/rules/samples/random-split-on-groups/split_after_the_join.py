import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

members, orders = pd.read_csv("members.csv"), pd.read_csv("orders.csv")
df = members.merge(orders, how="left", on="customer_id")
print(df.groupby("customer_id").size())
print(cross_val_score(LogisticRegression(), df[["age", "sum"]], df["left"]))  # expect
