import pytest
from linting import expect

START = """
from sklearn import metrics
from sklearn.metrics import make_scorer, roc_auc_score
from sklearn.preprocessing import label_binarize
X, y = load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y)
model = LogisticRegression().fit(X_train, y_train)
chances = pd.Series(model.predict_proba(X_test)[:, 1])
"""


@pytest.mark.parametrize(
    ("given", "mark"),
    [
        ("pd.get_dummies(model.predict(X_test))", "  # expect"),
        ("label_binarize(model.predict(X_test), classes=[0, 1, 2])", "  # expect"),
        ("chances.apply(lambda chance: 1 if chance > 0.5 else 0)", "  # expect"),
        ("chances.apply(lambda chance: chance if chance > 0.1 else 0)", ""),
    ],
)
def test_classes_stay_classes_under_other_codes(given, mark):
    expect("auc-on-labels", f"{START}roc_auc_score(y_test, {given}){mark}")


@pytest.mark.parametrize(
    "use",
    [
        "cross_val_score({}, X, y, scoring=scorer)",
        'GridSearchCV({}, grid, scoring={{"a": scorer}}).fit(X, y)',
    ],
)
@pytest.mark.parametrize(
    ("model", "options", "mark"),
    [
        ("SVC()", "", "  # expect"),
        ("SVC()", ", needs_threshold=True", ""),
        ("SVC()", ', response_method="decision_function"', ""),
        ("SVC()", ", **options", ""),
        ("Ridge()", "", ""),
    ],
)
def test_a_scorer_asks_for_classes_by_default(use, model, options, mark):
    expect("auc-on-labels", f"{START}scorer = make_scorer(roc_auc_score{options}){mark}\n{use.format(model)}")


@pytest.mark.parametrize(
    ("counted", "mark"), [("other.predict(X)", "  # expect"), ("other.predict(X) > 0", "")]
)
def test_a_method_that_gives_classes_once_does_so_again(counted, mark):
    expect("auc-on-labels", f"{START}accuracy_score(y, {counted})\nroc_auc_score(y, other.predict(X)){mark}")
