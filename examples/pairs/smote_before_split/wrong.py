"""A rare class is oversampled before the split, so test rows are blends of training rows."""

from imblearn.over_sampling import SMOTE
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split


def experiment(seed):
    X, y = make_classification(1000, weights=[0.95], class_sep=0.5, random_state=seed)

    X, y = SMOTE(random_state=seed).fit_resample(X, y)
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=seed)
    model = RandomForestClassifier(30, random_state=seed).fit(X_train, y_train)
    return balanced_accuracy_score(y_test, model.predict(X_test))


if __name__ == "__main__":
    print("balanced accuracy:", round(experiment(0), 2))
