"""A score that is taken again from the old model, and the repeats that are meant."""

import pytest
from linting import PRELUDE, expect, findings

START = """\
from sklearn.metrics import classification_report, f1_score
X, y = load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = SVC().fit(X_train, y_train)
guess = model.predict(X_test)
first = accuracy_score(y_test, guess)
"""
NEW = "forest = RandomForestClassifier(10, random_state=0).fit(X_train, y_train)\n"
AGAIN = "print(accuracy_score(y_test, guess))"
REPORT = (
    "def report(truth, said):\n    print(f1_score(truth, said, average='macro'))\nreport(y_test, guess)\n"
)


@pytest.mark.parametrize(
    "code",
    [
        f"{NEW}{AGAIN}  # expect",
        f"{NEW}guess = model.predict(X_test)\n{AGAIN}  # expect",
        f"model.set_params(C=100).fit(X_train, y_train)\n{AGAIN}  # expect",
        f"GridSearchCV(SVC(), {{'C': [1, 100]}}).fit(X_train, y_train)\n{AGAIN}  # expect",
        f"make_pipeline(StandardScaler(), SVC()).fit(X_train, y_train)\n{AGAIN}  # expect",
        f"SVC().fit(*SMOTE().fit_resample(X_train, y_train))\n{AGAIN}  # expect",
        f"model.score(X_test, y_test)\n{NEW}model.score(X_test, y_test)  # expect",
        f"{NEW}model.score(X_test, y_test)  # expect",
        f"{REPORT}{NEW}report(y_test, guess)  # expect",
        f"for depth in range(1, 9):\n    {NEW}    {AGAIN}  # expect",
        f"print(np.mean(guess == y_test))\n{NEW}print(np.mean(guess == y_test))  # expect",
        f"classification_report(y_test, guess)\n{NEW}{AGAIN}  # expect\nclassification_report(y_test, guess)",
        f"{NEW}guess = forest.predict(X_test)\n{AGAIN}",
        f"{NEW}{AGAIN}\nprint(forest.score(X_test, y_test))",
        f"{NEW}{AGAIN}\nprint(cross_val_score(forest, X_train, y_train))",
        f"{NEW}{AGAIN}\nimport mylib\nmylib.evaluate(forest, X_test, y_test)",
        f"{NEW}{AGAIN}\nimport mylib\nmylib.compare(y_test, forest.predict(X_test))",
        f"{NEW}print(accuracy_score(y_train, model.predict(X_train)))",
        f"{NEW}print(f1_score(y_test, guess, average='macro'))",
        f"model.fit(X, y)\n{AGAIN}",
        f"Ridge().fit(X_train[:, 1:], X_train[:, 0])\n{AGAIN}",
        f"StandardScaler().fit(X_train)\n{AGAIN}",
        f"if input():\n    {NEW}else:\n    {AGAIN}",
        f"{AGAIN}\n{NEW}",
    ],
)
def test_case(code):
    expect("stale-predictions", f"{START}{code}\n")


def test_the_repeated_score_hides_a_better_model():
    names = {}
    exec(f"{PRELUDE}{START}{NEW}shown = accuracy_score(y_test, guess)", names)
    assert names["shown"] == names["first"] < names["forest"].score(names["X_test"], names["y_test"]) - 0.1


def test_a_searched_model_may_be_judged_by_its_folds():
    code = """
from sklearn import datasets, linear_model, metrics, model_selection, svm

X, y = datasets.load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)
plain = linear_model.LogisticRegression().fit(X_train, y_train)
print(metrics.accuracy_score(y_test, plain.predict(X_test)))
search = model_selection.GridSearchCV(svm.SVC(), {"C": [1, 10]}).fit(X_train, y_train)
print(search.cv_results_, metrics.accuracy_score(y_test, plain.predict(X_test)))
"""
    assert [each.confidence for each in findings("stale-predictions", code)] == ["medium"]
