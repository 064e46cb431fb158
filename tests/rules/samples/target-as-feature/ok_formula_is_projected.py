import pandas as pd
from sklearn.linear_model import LinearRegression

people = pd.read_csv("people.csv")
line = LinearRegression().fit(people, 0.5 * (people["age"] > 40) + 1)
print(line.coef_)
