import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.svm import SVC
df = pd.read_csv("d.csv")
a, b, ya, yb = train_test_split(df.text.values, df.y.values)
vec = CountVectorizer().fit(list(a) + list(b))
print(SVC().fit(vec.transform(a), ya).score(vec.transform(b), yb))
print(cross_val_score(SVC(), vec.transform(a), ya))
