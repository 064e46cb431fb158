from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

X_train, X_test, y_train, y_test = train_test_split(*load_diabetes(return_X_y=True))
floor = -5.0
for alpha in (0.1, 1.0, 10.0):
    score = Ridge(alpha).fit(X_train, y_train).score(X_test, y_test)
    print(alpha, max(score, floor))
