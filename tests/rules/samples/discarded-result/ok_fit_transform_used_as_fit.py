import pandas as pd
from sklearn.preprocessing import MinMaxScaler
def rescale(rows):
    s = MinMaxScaler()
    s.fit_transform(rows)  # redundant, harmless: the next line returns the scaled rows
    return s.fit_transform(rows)
print(rescale(pd.read_csv("rows.csv")))
