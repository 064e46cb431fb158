import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

members, orders = pd.read_csv("members.csv"), pd.read_csv("orders.csv")
bought = members.merge(orders, how="left", on="customer_id")
counts = bought.groupby("customer_id")[["order"]].nunique().reset_index()
df = members.merge(counts, how="left", on="customer_id")
print(cross_val_score(LogisticRegression(), df[["age", "order"]], df["left"]))
