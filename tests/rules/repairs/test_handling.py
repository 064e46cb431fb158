import pytest
from repairing import fixes, leaves
from sklearn.metrics import recall_score, roc_auc_score

TRAINED = """
  from sklearn.metrics import recall_score, roc_auc_score
  a, b, ya, yb = train_test_split(df[["age", "pay"]], df["churn"], random_state=0)
  m = RandomForestClassifier(5, random_state=0).fit(a, ya)
  p = m.predict(b)
"""
PLAIN = TRAINED.replace("\n  ", "\n")


@pytest.mark.parametrize(
    "change",
    [
        '- df.drop(columns="pay")\n+ df = df.drop(columns="pay")',
        '  def tidy(t):\n-     t.drop(columns="pay")\n+     t = t.drop(columns="pay")\n'
        "      return t\n  df = tidy(df)",
    ],
)
def test_a_drop_takes_effect(change, folder):
    assert "pay" not in fixes("unassigned-drop", change, folder)["df"]


@pytest.mark.parametrize(
    "code",
    [
        'def tidy(table):\n    table.drop(columns="pay")\ntidy(df)',
        'for t in (df, test):\n    t.drop(columns="pay")',
        'def tidy():\n    df.drop(columns="pay")\ntidy()',
        'df.drop(columns="pay")\nprint(df["pay"])',
        'df.drop(columns="pay")\ndf = df.drop(columns=["pay"])',
        'df[df.age > 3].drop(columns="pay")',
    ],
)
def test_a_drop_is_left_where_assigning_would_not_help(code):
    leaves("unassigned-drop", code)


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("discarded-result", "train.dropna()", "train = train.dropna()"),
        ("discarded-result", 'train["debt"].fillna(0)', 'train["debt"] = train["debt"].fillna(0)'),
        ("discarded-result", "train.fillna(0).round()", "train = train.fillna(0).round()"),
        ("inplace-result-assigned", "train = train.dropna(inplace=True)", "train = train.dropna()"),
    ],
)
def test_the_gaps_are_gone(rule, old, new, folder):
    assert fixes(rule, f"- {old}\n+ {new}", folder)["train"]["debt"].notna().all()


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("discarded-result", 'train["debt"].dropna()'),
        ("discarded-result", 'train[train.age > 3]["debt"].fillna(0)'),
        ("discarded-result", 'df.query("age > 3")'),
        ("narrow-grid", 'GridSearchCV(RandomForestClassifier(), {"n_estimators": [5, 7, 10]})'),
        ("discarded-result", 'df.set_index("day")\nprint(df["day"])'),
        ("inplace-result-assigned", 'X = df.drop(columns="churn", inplace=True)'),
        (
            "swapped-metric-arguments",
            PLAIN + "def f(y_true, y_pred):\n    recall_score(y_true, y_pred)\nf(p, yb)",
        ),
        ("auc-on-labels", PLAIN + "roc_auc_score(yb, SVC().fit(a, ya).predict(b))"),
        ("auc-on-labels", PLAIN + "m = SVC().fit(a, ya)\nroc_auc_score(yb, m.predict(b))"),
        ("auc-on-labels", PLAIN + "m = SVC()\nroc_auc_score(yb, p)"),
        ("auc-on-labels", PLAIN + "m.fit(a[:9], ya[:9])\nroc_auc_score(yb, p)"),
        ("auc-on-labels", PLAIN + "roc_auc_score(yb, p, multi_class='ovr')"),
    ],
)
def test_doubtful_repairs_are_not_offered(rule, code):
    leaves(rule, code)


def test_the_truth_goes_first(folder):
    change = "- score = recall_score(p, yb)\n+ score = recall_score(yb, p)"
    run = fixes("swapped-metric-arguments", TRAINED + change, folder)
    assert run["score"] == recall_score(run["yb"], run["p"])


@pytest.mark.parametrize("labels", ["p", "m.predict(b)"])
def test_the_area_is_of_probabilities(labels, folder):
    change = f"- score = roc_auc_score(yb, {labels})\n+ score = roc_auc_score(yb, m.predict_proba(b)[:, 1])"
    run = fixes("auc-on-labels", TRAINED + change, folder)
    assert run["score"] != roc_auc_score(run["yb"], run["p"])
