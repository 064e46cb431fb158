import pandas as pd
from sklearn.svm import SVC
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
features = list(set(list(train.columns.values)) & set(list(test.columns.values)))
features.remove("item")
model = SVC().fit(train[features], train["label"])
model.predict(test[features])
