from depot import buckets
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

X_train, X_test, y_train, y_test = [], [], [], []
for bucket in buckets():
    rows, labels = bucket.rows, bucket.labels
    if bucket.is_large:
        a, b, c, d = train_test_split(rows, labels, test_size=0.5)
        X_train.extend(a)
        X_test.extend(b)
        y_train.extend(c)
        y_test.extend(d)
    if bucket.is_small:
        a, b, c, d = train_test_split(rows, labels, test_size=0.1)
        X_train.extend(a)
        X_test.extend(b)
        y_train.extend(c)
        y_test.extend(d)
print(SVC().fit(X_train, y_train).score(X_test, y_test))
