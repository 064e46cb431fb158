import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
t = pd.read_csv("sales.csv", parse_dates=["day"])
edge = t["day"].max() - pd.Timedelta(days=60)
before, after = t[t["day"] < edge], t[t["day"] >= edge]
by = before.groupby("customer_id")
people = pd.DataFrame({"idle": (edge - by["day"].max()).dt.days, "spent": by["price"].sum()}).reset_index()
people["left"] = (~people["customer_id"].isin(set(after["customer_id"]))).astype(int)
Xa, Xb, ya, yb = train_test_split(people.drop(columns=["customer_id", "left"]), people["left"])
print(LogisticRegression().fit(Xa, ya).score(Xb, yb))
