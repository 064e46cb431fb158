import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
df = pd.read_csv("d.csv")
a, b, ya, yb = train_test_split(df.text.values, df.y.values)
vec = TfidfVectorizer().fit(list(a) + list(b))  # expect
print(SVC().fit(vec.transform(a), ya).score(vec.transform(b), yb))
