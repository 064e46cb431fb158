import pandas as pd
from fairscores import balanced_gain
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC

loans = pd.read_csv("loans.csv")
X, y = loans[["income"]], loans["repaid"]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = LinearSVC().fit(X, y)
print(balanced_gain(y_test, model.predict(X_test)))  # expect
