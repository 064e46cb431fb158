import pandas as pd
from sklearn.base import TransformerMixin
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


class Both(TransformerMixin):
    def fit(self, X):
        self.scaler = StandardScaler().fit(X)
        return self

    def transform(self, X):
        return X.copy(), self.scaler.transform(X)


plants = pd.read_csv("plants.csv")
a, b, c, d = train_test_split(plants.drop(columns="kind"), plants["kind"])
both = Both()
a, scaled_a = both.fit_transform(a)
b, scaled_b = both.transform(b)
print(SVC().fit(a, c).score(b, d))
