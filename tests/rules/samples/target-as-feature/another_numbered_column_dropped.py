import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("sonar.csv", header=None)
print(Ridge().fit(df.drop(columns=[1]), df[0]).coef_)  # expect
