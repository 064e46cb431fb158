from sklearn.svm import SVC
from store import Records

first, second = Records().split()
X_train, y_train = first.features, first.labels
X_test, y_test = second.features, second.labels
print(SVC().fit(X_train, y_train).score(X_test, y_test))
