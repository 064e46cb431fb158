import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("rivers.csv")
train = df[~df.year.between(2015, 2017) & (df.month == 4)]
test = df[df.year.between(2015, 2017) & (df.month == 4)]
print(Ridge().fit(train[["snow"]], train["flow"]).score(test[["snow"]], test["flow"]))
