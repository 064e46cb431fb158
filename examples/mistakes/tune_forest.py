"""Would a forest find the leaving customers better than the linear model does?"""

from features import load_customers
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, train_test_split

customers = load_customers("data/customers.csv")
X, y = customers.drop(columns=["churned"]), customers["churned"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

grid = {"n_estimators": [100, 110, 120]}
search = GridSearchCV(RandomForestClassifier(max_depth=4, random_state=0), grid, cv=3)
search.fit(X_train, y_train)
print(f"accuracy: {search.score(X_test, y_test):.2f}")
