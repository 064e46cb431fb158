import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

rows = pd.read_csv("claims.csv")
unlabelled, labelled = train_test_split(rows)
first, second = train_test_split(labelled)
scaler = StandardScaler()
pd.DataFrame(scaler.fit_transform(first)).to_csv("first.csv")
pd.DataFrame(scaler.transform(second)).to_csv("second.csv")
