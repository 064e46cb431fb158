from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train)
few, _, labels, _ = train_test_split(X_train, y_train, train_size=20)
print(SVC().fit(few, labels).score(scaler.transform(X_test), y_test))
