import pickle
from sklearn.linear_model import Ridge
with open("prepared.pkl", "rb") as f:
    bundle = pickle.loads(f.read())
table = bundle["table"]
X = table.loc[:, table.columns != "cost"].values
y = table["cost"].values
Ridge().fit(X, y)
