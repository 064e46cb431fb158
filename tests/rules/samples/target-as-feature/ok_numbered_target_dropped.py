import pandas as pd
from sklearn.linear_model import Ridge

df = pd.read_csv("sonar.csv", header=None)
print(Ridge().fit(df.drop(columns=[0, 1]), df[0]).coef_)

# The first column is the index, so the one at position 3 has the label 4.
other = pd.read_csv("radar.csv", header=None, index_col=0)
print(Ridge().fit(other.drop(columns=[4]), other.iloc[:, 3]).coef_)
