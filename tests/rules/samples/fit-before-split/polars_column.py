import polars as pl
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pl.read_csv("customers.csv")
z = StandardScaler().fit_transform(df.select("income"))  # expect
df = df.with_columns(pl.Series("z", z.ravel()))
X, y = df.select("age", "z"), df["churn"]
a, b, ya, yb = train_test_split(X, y, random_state=0)
print(SVC().fit(a, ya).score(b, yb))
