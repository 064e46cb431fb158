"""scored-on-train and tuned-on-test."""

import pytest
from linting import expect, expect_in_project, findings
from one_liners import lines

SPLIT = """\
import joblib, matplotlib.pyplot as plt
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import confusion_matrix, f1_score
df = pd.read_csv("train.csv")
a, b, ya, yb = train_test_split(df.drop(columns="churn"), df["churn"])
"""


@pytest.mark.parametrize(
    "code",
    lines("""
    m = SVC().fit(a, ya) // print(m.score(a, ya))  # expect // joblib.dump(m, "model.pkl")
    m = SVC().fit(a, ya) // for metric in [f1_score]: //     print(metric(ya, m.predict(a)))  # expect
    for c in (1, 10): //     print(np.mean(SVC(C=c).fit(a, ya).predict(a) == ya))  # expect
    def show(m, x, y): //     print(m.score(x, y)) // show(SVC().fit(a, ya), a, ya)  # expect
    acc = SVC().fit(a, ya).score(a, ya)  # expect // print("accuracy " + str(round(acc, 2)))
    acc = SVC().fit(a, ya).score(a, ya)  # expect // tracker.log({"accuracy": acc})
    acc = SVC().fit(a, ya).score(a, ya)  # expect // pd.DataFrame({"accuracy": [acc]})
    m = SGDClassifier() // for _ in range(9): //     m.partial_fit(a, ya) //     print(m.score(a, ya))
    m = SVC().fit(a, ya) // print(confusion_matrix(ya, m.predict(a)).sum(axis=1))
    m = SVC().fit(a, ya) // print(len(confusion_matrix(ya, m.predict(a))))
    m = SVC().fit(a, ya) // print(m.score(a, ya)) // tracker.evaluate("models:/last", b, yb)
    m = SVC().fit(a, ya) // assert m.score(a, ya) > 0.5
    m = SVC().fit(a, ya) // print(m.score(a, ya)) // x, y = elsewhere() // print(m.score(x, y))
    """),
)
def test_scored_on_train(code):
    expect("scored-on-train", SPLIT + code)


SWEEP = """\
scores, models = [], []
for c in (0.1, 1, 10):
    m = SVC(C=c).fit(a, ya)
    s = m.score(b, yb){mark}
    scores.append(s)
    models.append(m)
"""


@pytest.mark.parametrize(
    ("code", "wrong"),
    [
        ("print(max(scores))", True),
        ("print(models[np.argmax(scores)].score(b, yb))", True),
        ("    if s > record['top']:\n        record['top'] = s\nprint(record['top'])", True),
        ("    if s > self.top:\n        self.top = s\nprint(self.top)", True),
        ("print(SVC(C=10).fit(a, ya).score(b, yb))", True),
        ("print(SVC().fit(a, ya).score(b, yb))", False),
        ("print(SVC(C=500).fit(a, ya).score(b, yb))", False),
        ("    cross_val_score(SVC(C=c), a, ya)\nprint(SVC(C=10).fit(a, ya).score(b, yb))", False),
        (
            "best = GridSearchCV(SVC(), {}).fit(a, ya).best_params_\nSVC(C=best['C']).fit(a, ya).score(b, yb)",
            False,
        ),
        ("    if s > settings.goal:\n        print('good enough')\nprint(scores)", False),
        ("plt.plot(scores)\nplt.ylim(0, max(scores) * 1.1)\nprint(scores)", False),
        ("_, ax = plt.subplots()\nax.set_ylim(min(scores), 1)\nprint(scores)", False),
        ("panel = plt.subplot()\npanel.contourf(z, levels=[0, max(scores)])\nprint(scores)", False),
        ("plt.contourf(z, levels=np.linspace(min(scores), 1, 7))\nprint(scores)", False),
        ("    if s < 1 / limit():\n        raise ValueError\nprint(scores)", False),
        ("assert max(scores) > 0.5\nprint(scores)", False),
        ("plt.bar(range(3), np.array(scores) / np.max(scores))\nprint(scores)", False),
        ("print(max(scores))\nx, y = elsewhere()\nprint(m.score(x, y))", False),
    ],
)
def test_what_a_loop_of_scores_chooses(code, wrong):
    expect("tuned-on-test", SPLIT + SWEEP.format(mark="  # expect" * wrong) + code + "\n")


def test_the_cells_of_one_matrix_are_no_rivals():
    code = """
for c in (0.1, 1, 10):
    m = SVC(C=c).fit(a, ya)
    counts = confusion_matrix(yb, m.predict(b))
    for i in range(len(counts)):
        plt.text(i, i, counts[i, i], color="white" if counts[i, i] > counts.max() / 2 else "black")
print(m.score(b, yb))
"""
    expect("tuned-on-test", SPLIT + code)


@pytest.mark.parametrize(
    ("tries", "chosen"),
    [
        ("for c in (1, 2):\n    scores.append(SVC(C=c).fit(a, ya).score(b, yb))", "setting"),
        ("for m in (SVC(), Ridge()):\n    scores.append(m.fit(a, ya).score(b, yb))", "model"),
        ("for _ in range(9):\n    m.partial_fit(a, ya)\n    scores.append(m.score(b, yb))", "epoch"),
        (
            "p = m.fit(a, ya).predict_proba(b)\nfor t in cuts:\n    scores.append(f1_score(yb, p > t))",
            "threshold",
        ),
    ],
)
def test_the_message_says_what_is_chosen(tries, chosen):
    (found,) = findings(
        "tuned-on-test", f"{SPLIT}m, scores = SGDClassifier(), []\n{tries}\nprint(max(scores))\n"
    )
    assert found.message.startswith(f"the best {chosen} is picked")


JUDGE = (
    'import joblib\nrows = read(options.rows)\nprint(joblib.load(options.model).score(rows, rows["churn"]))\n'
)
TUNE = SPLIT + SWEEP + "print(max(scores))\n"


def test_a_saved_model_may_be_judged_by_another_script(tmp_path):
    train = SPLIT + "m = SVC().fit(a, ya)\nprint(m.score(a, ya))\njoblib.dump(m, options.model)\n"
    expect_in_project("scored-on-train", tmp_path, {"train.py": train, "judge.py": JUDGE})


@pytest.mark.parametrize(
    ("saving", "other", "wrong"),
    [
        ("joblib.dump(m, options.model)\n", JUDGE, False),
        ("registry.publish(model=m)\n", JUDGE, False),
        ("", JUDGE, True),
        ("", 'rows = pd.read_csv("test.csv")\nprint(final.score(rows, rows["churn"]))\n', False),
        ("", 'rows = pd.read_csv("test.csv")\nprint(final.predict(rows))\n', True),
    ],
)
def test_the_final_test_may_be_in_another_script(tmp_path, saving, other, wrong):
    files = {"tune.py": TUNE.format(mark="  # expect" * wrong) + saving, "final.py": other}
    expect_in_project("tuned-on-test", tmp_path, files)


@pytest.mark.parametrize(("function", "mark"), [("kappa_score", "  # expect"), ("check_shapes", "")])
def test_unknown_code_measures_only_if_it_is_called_so(function, mark):
    loop = f"for c in (1, 2):\n    found.append(lib.{function}(yb, SVC(C=c).fit(a, ya).predict(b))){mark}\n"
    expect("tuned-on-test", f"{SPLIT}import lib\nfound = []\n{loop}print(max(found))\n")


def test_a_search_is_over_before_the_loop_around_it():
    code = """
import optuna
def objective(trial):
    return SVC(C=trial.suggest_float("C", 0.01, 100)).fit(a, ya).score(b, yb)  # expect
for seed in range(5):
    study = optuna.create_study()
    study.optimize(objective, n_trials=9)
    print(SVC(**study.best_params).fit(a, ya).score(b, yb))
"""
    expect("tuned-on-test", SPLIT + code)


def test_a_loops_val_is_no_validation_set():
    code = SPLIT + SWEEP.format(mark="") + "print(max(scores))\nnames = [str(val) for val in describe(a)]\n"
    (found,) = findings("tuned-on-test", code)
    assert found.confidence == "high"
