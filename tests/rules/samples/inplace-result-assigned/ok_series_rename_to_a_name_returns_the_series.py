import pandas as pd
flags = pd.Series([0, 1, 0]).rename("flag", inplace=True)  # with a scalar name, pandas returns the Series
flags.to_csv("flags.csv")
