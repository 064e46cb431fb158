"""swapped-metric-arguments, auc-on-labels and too-good-score."""

import pytest
from linting import PRELUDE, expect, expect_in_project, findings
from nbformat.v4 import new_code_cell, new_notebook, new_output, writes
from one_liners import lines

TRAINED = """\
from sklearn.metrics import *
from sklearn.model_selection import cross_val_predict
df = pd.read_csv("people.csv")
a, b, ya, yb = train_test_split(df.drop(columns="churn"), df["churn"])
m = LogisticRegression().fit(a, ya)
p = m.predict(b)
"""


@pytest.mark.parametrize(
    "code",
    lines("""
    precision_score(p, yb)  # expect
    print(f"{confusion_matrix(p, yb)}")  # expect
    classification_report(y_true=p, y_pred=yb)  # expect
    f1_score(p, yb, average="weighted")  # expect
    r2_score(cross_val_predict(m, a, ya), ya)  # expect
    b["guess"], b["real"] = p, yb // recall_score(b["guess"], b["real"])  # expect
    def show(y_true, y_pred): //     return recall_score(y_true, y_pred)  # expect // show(p, yb)
    def show(y_pred, y_true): //     return recall_score(y_pred, y_true)  # expect
    def show(first, second): //     return recall_score(first, second)
    def show(y_pred, y_true): //     return recall_score(y_pred, y_true) // show(yb, p)
    precision_score(yb, p)
    precision_score(y_pred=p, y_true=yb)
    accuracy_score(p, yb), f1_score(p, yb), mean_squared_error(p, yb)
    recall_score(p, yb, average="micro")
    confusion_matrix(p, yb).T
    def test_order(): //     assert recall_score(p, yb) == precision_score(yb, p)
    confusion_matrix(p, SVC().fit(a, ya).predict(b))
    confusion_matrix(p, other_model(b))
    b["guess"], b["real"] = p, yb // recall_score(b["real"], b["guess"])
    """),
)
def test_swapped_metric_arguments(code):
    expect("swapped-metric-arguments", TRAINED + code)


@pytest.mark.parametrize(
    "code",
    lines("""
    roc_auc_score(yb, p)  # expect
    roc_curve(yb, y_score=p)  # expect
    log_loss(yb, p.astype(float))  # expect
    average_precision_score(ya, cross_val_predict(m, a, ya))  # expect
    roc_auc_score(yb, (m.predict_proba(b)[:, 1] > 0.5).astype(int))  # expect
    roc_auc_score(yb, np.where(m.predict_proba(b)[:, 1] > 0.5, 1, 0))  # expect
    roc_auc_score(yb, [1 if x > 0.5 else 0 for x in m.predict_proba(b)[:, 1]])  # expect
    roc_auc_score(yb, m.predict_proba(b).argmax(axis=1))  # expect
    roc_auc_score(yb, m.predict_proba(b)[:, 1].round())  # expect
    roc_auc_score(yb, GridSearchCV(make_pipeline(PCA(), SVC()), {}).fit(a, ya).predict(b))  # expect
    roc_auc_score(yb, m.fit(a, LabelEncoder().fit_transform(ya)).predict(b))  # expect
    from sklearn.preprocessing import LabelBinarizer as B // roc_auc_score(yb, B().fit(ya).transform(p))  # expect
    roc_auc_score(yb, m.predict_proba(b)[:, 1])
    roc_auc_score(yb, m.decision_function(b))
    roc_auc_score(ya, cross_val_predict(m, a, ya, method="predict_proba")[:, 1])
    roc_auc_score(yb, Ridge().fit(a, ya).predict(b))
    roc_auc_score(yb, Ridge().fit(a, p).predict(b))
    roc_auc_score(yb, (p + SVC().fit(a, ya).predict(b)) / 2)
    roc_auc_score(yb, m.predict_proba(b)[:, 1] if hasattr(m, "predict_proba") else m.predict(b))
    roc_auc_score(yb, m.predict(b) if regression else m.predict_proba(b)[:, 1])
    roc_auc_score(yb, network.predict(b))
    def test_hard_labels(): //     assert roc_auc_score(yb, p) > 0.5
    q = p if fast else SVC().fit(a, ya).predict(b) // f1_score(yb, q) // roc_auc_score(yb, q)  # expect
    q = loaded.predict(b) // f1_score(yb, q) // roc_auc_score(yb, q)  # expect
    q = loaded.predict(b) // roc_auc_score(yb, q)  # expect // f1_score(yb, q)
    q = loaded.predict(b) // roc_auc_score(yb, q) // f1_score(yb, q.round())
    q = loaded.predict(b) // roc_auc_score(yb, q) // q[q > 0.5] = 1 // f1_score(yb, q)
    from xgboost import XGBClassifier as X // roc_auc_score(yb, X().fit(a, ya).predict(b, output_margin=True))
    """),
)
def test_auc_on_labels(code):
    expect("auc-on-labels", TRAINED + code)


@pytest.mark.parametrize(("metric", "mark"), [("settings.metric", ""), ("'auc'", "  # expect")])
def test_a_shared_evaluator_may_choose_another_metric(tmp_path, metric, mark):
    judge = f"""
from sklearn.metrics import accuracy_score, roc_auc_score
def judge(metric, truth, output):
    if metric == "auc":
        return roc_auc_score(truth, output){mark}
    return accuracy_score(truth, output)
"""
    train = f"{TRAINED}from judging import judge\nprint(judge({metric}, yb, p))\n"
    expect_in_project("auc-on-labels", tmp_path, {"train.py": train, "judging.py": judge})


def run_as_notebook(rule, code, output, start=TRAINED):
    cell = new_code_cell(code, outputs=[new_output("stream", name="stdout", text=output)])
    return findings(rule, writes(new_notebook(cells=[new_code_cell(PRELUDE + start), cell])), "case.ipynb")


BOTH = "print(m.score(a, ya))\nprint(m.score(b, yb))"


@pytest.mark.parametrize(
    ("code", "output", "quoted"),
    [
        ("m.score(b, yb)", "0.9981234", "0.9981"),
        ("m.score(b, yb)", "np.float64(1.0)", "1.0"),
        ("print(accuracy_score(yb, p) * 100)", "Accuracy: 99.5%", "99.5%"),
        ("print(classification_report(yb, p))", "   a  0.97  0.99  9\n  accuracy    0.99   200\n", "0.99"),
        ("cross_val_score(m, a, ya)", "array([1.   , 0.995, 1.   ])", "0.995"),
        (BOTH, "0.97\n0.995", "0.995"),
        (BOTH, "1.0\n0.91", None),
        ("m.score(b, yb)", "0.98", None),
        ("m.score(a, ya)", "1.0", None),
        ("m.score(b, yb)", "", None),
        ("mean_squared_error(yb, p)", "0.995", None),
        ("cross_val_score(m, a, ya)", "array([1. , 0.9, 1. ])", None),
        ("-cross_val_score(m, a, ya, scoring='neg_log_loss').mean()", "0.995", None),
        ("GridSearchCV(m, {}).fit(a, ya).best_params_", "{'C': 1.0}", None),
        ("score = m.score(b, yb)\nm", "LogisticRegression(C=1.0)", None),
    ],
)
def test_too_good_score(code, output, quoted):
    found = run_as_notebook("too-good-score", code, output)
    assert [each.message.split()[3] for each in found] == ([quoted] if quoted else [])


@pytest.mark.parametrize(("output", "quotes"), [("0.998", 1), ("0.8", 0)])
def test_a_leak_quotes_the_score_that_it_reaches(output, quotes):
    leak = "X, y = load_wine(return_X_y=True)\na, b, ya, yb = train_test_split(PCA().fit_transform(X), y)\n"
    (found,) = run_as_notebook("fit-before-split", "SVC().fit(a, ya).score(b, yb)", output, leak)
    assert sum(step.message.endswith(f"this cell reported {output}") for step in found.trace) == quotes
