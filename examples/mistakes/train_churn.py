"""Which customers will cancel next month?"""

from features import load_customers, standardise
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split


def main():
    customers = load_customers("data/customers.csv")
    X, y = customers.drop(columns=["churned"]), customers["churned"]
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
    X_train, X_test = standardise(X_train, X_test)

    model = LogisticRegression().fit(X_train, y_train)
    print(f"accuracy: {model.score(X_test, y_test):.2f}")


if __name__ == "__main__":
    main()
