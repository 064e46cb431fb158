import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale
from sklearn.svm import SVC

df = pd.read_csv("customers.csv").select_dtypes("number")
df["z_age"] = scale(df["age"])
X, y = df[[c for c in df.columns if not c.startswith("z_") and c != "churn"]], df["churn"]
a, b, ya, yb = train_test_split(X, y, random_state=0)
print(SVC().fit(a, ya).score(b, yb))
