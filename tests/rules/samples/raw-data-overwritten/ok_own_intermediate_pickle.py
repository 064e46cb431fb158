import pandas as pd
t = pd.read_pickle("stage.pkl")  # a cache of engineered features
y = t["units"].clip(0, 20)
t.to_pickle("stage.pkl")  # written back unchanged: nothing is lost
