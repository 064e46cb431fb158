import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("homes.csv")
a, b, ya, yb = train_test_split(df.drop(columns="price"), df["price"])
sc = StandardScaler()
a_std = sc.fit_transform(a)
b_std = sc.transform(b)
if input() == "forest":
    model = RandomForestRegressor().fit(a, ya)
else:
    model = Ridge().fit(a_std, ya)
rows = b_std if isinstance(model, Ridge) else b
print(model.predict(rows))
