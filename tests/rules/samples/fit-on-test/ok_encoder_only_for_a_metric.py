import mylib
import pandas as pd

from sklearn.preprocessing import LabelEncoder
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
codes = LabelEncoder().fit(test["y"])
print(mylib.agreement(codes.transform(test["y"]), mylib.guesses()))
