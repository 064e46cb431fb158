import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("customers.csv").select_dtypes("number")
summary = df.describe()  # expect
df["age"] = df["age"].fillna(summary.loc["mean", "age"])
X, y = df[["age", "income"]], df["churn"]
a, b, ya, yb = train_test_split(X, y, random_state=0)
print(SVC().fit(a, ya).score(b, yb))
