import pandas as pd
from sklearn.ensemble import GradientBoostingRegressor, VotingRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
t = pd.read_csv("rows.csv")
blend = VotingRegressor([("trees", GradientBoostingRegressor(loss="huber")), ("line", Ridge())])
GridSearchCV(blend, {"trees__alpha": [0.8, 0.9, 0.95]}).fit(t.drop(columns="y"), t["y"])
