from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

for load in (load_iris, load_wine):
    X, y = load(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    print(SVC(C=2).fit(X_train, y_train).score(X_test, y_test))
    model = SVC().fit(X_test, y_test)  # expect
    print(model.score(X_train, y_train), model.score(X_test, y_test))
