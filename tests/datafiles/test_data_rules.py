import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from tables import ROWS, customers, lint, messages

from mlmistakes_lint.runner.registry import installed

LOAD = 'df = pd.read_csv("data.csv")\n'
XY = 'X, y = df.drop(columns="churn"), df["churn"]\n'
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y)\n"
FIT = "model = SVC().fit(X_train, y_train)\n"
SCORE = "print(model.score(X_test, y_test))\n"
PROGRAM = LOAD + XY + SPLIT + FIT + SCORE
BASE = customers()
NOISE = np.random.default_rng(1).normal(size=ROWS)
RARE = BASE.assign(churn=(np.arange(ROWS) % 20 == 0).astype(int))
REFUNDED = BASE.assign(refund=BASE.churn * (50 + NOISE))
REPEATED = pd.concat([BASE, BASE.head(90)])


def trial():
    """The new treatment cures more of the mild and more of the severe cases, and fewer in all."""
    groups = [
        ("new", "mild", 81, 87),
        ("old", "mild", 234, 270),
        ("new", "bad", 192, 263),
        ("old", "bad", 55, 80),
    ]
    rows = [(*names, int(row < cured)) for *names, cured, total in groups for row in range(total)]
    return pd.DataFrame(rows, columns=["treatment", "severity", "cured"])


EXAMPLES = {
    "target-proxy": {"customers": REFUNDED},
    "duplicate-rows": {"orders": REPEATED},
    "useless-feature": {
        "houses": BASE.set_axis(["area", "price", "rooms", "sold"], axis=1).assign(country=1)
    },
    "accuracy-on-imbalance": {"payments": RARE.set_axis(["amount", "fee", "hour", "fraud"], axis=1)},
    "misleading-mean": {"trial": trial()},
}


@pytest.mark.parametrize("rule", [rule for rule in installed().rules if rule.code.startswith("MLM7")])
def test_a_rules_own_examples(tmp_path, rule):
    assert len(messages(tmp_path, rule.name, rule.wrong, **EXAMPLES[rule.name])) == 1
    assert not messages(tmp_path, rule.name, rule.right)


@pytest.mark.parametrize("seed", range(5))
def test_a_sound_table_gives_nothing(tmp_path, seed):
    code = PROGRAM + "print(df['spend'].mean(), df.groupby('churn')['spend'].mean())"
    assert not messages(tmp_path, "MLM7,MLM112,MLM201,MLM202,MLM901,MLM910", code, data=customers(seed=seed))


@pytest.mark.parametrize(
    "change",
    [
        XY,
        'X, y = df[["age", "refund"]].values, df.churn.values\n',
        'y = df.pop("churn")\nX = StandardScaler().fit_transform(df.fillna(0))\n',
        "df = pd.get_dummies(df.dropna().drop_duplicates())\n" + XY,
        'X, y = df.select_dtypes("number").drop(columns="churn"), df["churn"].map({0: "a", 1: "b"})\n',
        'df = df.rename(columns={"refund": "back"})\n' + XY,
        "X, y = df.iloc[:, :-1], df.iloc[:, -1]\n",
    ],
)
def test_a_proxy_is_followed_to_the_model(tmp_path, change):
    data = REFUNDED[["age", "spend", "refund", "churn"]]
    [message] = messages(tmp_path, "target-proxy", LOAD + change + SPLIT + FIT, data=data)
    assert "`refund` alone predicts `churn` with a balanced accuracy of 100% in the 600 rows" in message


@pytest.mark.parametrize(
    "change",
    [
        'del df["refund"]',
        'df["refund"] = df["refund"].shift(1)',
        'df["refund"] = df["age"] * df["spend"]',
        "df = df.drop(columns=unknown())",
        "df = clean(df)",
        'df = df[df["age"] > unknown()]',
        'df = df.merge(pd.read_csv("data.csv"), on="visits")',
        'df = df[["churn", "age", "spend"]]',
    ],
)
def test_a_proxy_that_is_gone_or_lost_from_sight(tmp_path, change):
    assert not messages(tmp_path, "target-proxy", f"{LOAD}{change}\n{XY}{SPLIT}{FIT}", data=REFUNDED)


@pytest.mark.parametrize(
    ("column", "found"),
    [
        (BASE.churn.map({0: "active", 1: "closed"}), True),
        (BASE.churn.map({0: None, 1: "moved away"}), True),
        (BASE.churn.mask(np.arange(ROWS) % 100 == 0, 1 - BASE.churn), True),
        (BASE.churn.mask(np.arange(ROWS) % 10 == 0, 1 - BASE.churn), False),
        ([f"note {row}" for row in range(ROWS)], False),
        (1, False),
    ],
)
def test_kinds_of_proxy_in_a_file_sorted_by_class(tmp_path, column, found):
    data = BASE.assign(status=column).sort_values("churn")
    assert bool(messages(tmp_path, "target-proxy", PROGRAM, data=data)) == found


def test_an_easy_task_has_no_proxy(tmp_path):
    iris = load_iris(as_frame=True).frame.rename(columns={"target": "churn"})
    assert not messages(tmp_path, "target-proxy", PROGRAM, data=iris)


def test_a_rare_class_is_not_predicted_by_never_guessing_it(tmp_path):
    assert not messages(tmp_path, "target-proxy", PROGRAM, data=BASE.assign(churn=np.arange(ROWS) % 50 == 0))


def test_a_proxy_of_an_amount_but_not_two_trends(tmp_path):
    code = LOAD + 'Ridge().fit(df.drop(columns="spend"), df["spend"])'
    [message] = messages(tmp_path, "target-proxy", code, data=BASE.assign(tax=BASE.spend * 0.2))
    assert "`tax`" in message
    trends = BASE.assign(spend=np.arange(ROWS) + NOISE, people=np.arange(ROWS) + NOISE[::-1])
    assert not messages(tmp_path, "target-proxy", code, data=trends)


def test_duplicates(tmp_path):
    [message] = messages(tmp_path, "duplicate-rows", PROGRAM, data=REPEATED)
    assert message.startswith("90 of the 690 rows of data.csv repeat")
    [message] = messages(tmp_path, "duplicate-rows", PROGRAM, data=REPEATED.assign(order_id=range(690)))
    assert "apart from `order_id`" in message


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (REPEATED, LOAD + "df.drop_duplicates(inplace=True)\n" + XY + SPLIT),
        (REPEATED, LOAD + "df = df[~df.duplicated()]\n" + XY + SPLIT),
        (REPEATED, LOAD + XY),
        (REPEATED.sort_values("age"), LOAD + XY + "cross_val_score(SVC(), X, y, cv=KFold(5))"),
        (pd.concat([BASE, BASE.head(2)]), PROGRAM),
        ((BASE // 20).assign(churn=BASE.churn), PROGRAM),
    ],
)
def test_duplicates_that_do_no_harm(tmp_path, data, code):
    assert not messages(tmp_path, "duplicate-rows", code, data=data)


@pytest.mark.parametrize("use", ["score(test.drop(columns='churn'), test['churn'])", "predict(test)"])
def test_rows_in_both_files(tmp_path, use):
    code = LOAD + XY + f"test = pd.read_csv('test.csv')\nSVC().fit(X, y).{use}"
    fresh = customers(100, seed=1)
    [message] = messages(tmp_path, "duplicate-rows", code, data=BASE, test=pd.concat([fresh, BASE.head(20)]))
    assert message.startswith("20 of the 120 rows of test.csv are also in data.csv")
    assert not messages(tmp_path, "duplicate-rows", code, test=fresh)


def test_rows_that_the_code_drops_are_not_measured(tmp_path):
    data = RARE.assign(age=RARE.age.where((RARE.churn == 1) | (RARE.index < 60)))
    assert messages(tmp_path, "accuracy-on-imbalance", PROGRAM, data=data)
    for removal in (
        "df = df.dropna(how='any')",
        "df.dropna(subset='age', inplace=True)",
        "df = df.dropna(thresh=4)",
    ):
        assert not messages(tmp_path, "accuracy-on-imbalance", PROGRAM.replace(XY, f"{removal}\n{XY}"))


def test_useless_features(tmp_path):
    data = BASE.assign(country="secret", calls=BASE.visits.astype(float))
    [message] = messages(tmp_path, "useless-feature", PROGRAM, data=data)
    assert "`country` is constant, `calls` is a copy of `visits`" in message
    assert "secret" not in message
    changed = LOAD + 'df["calls"] = df["calls"] ** 2\ndf["country"] = lookup()\n' + XY + SPLIT + FIT
    assert not messages(tmp_path, "useless-feature", changed)


@pytest.mark.parametrize(
    ("scoring", "found"),
    [
        (SCORE, True),
        ("print(accuracy_score(y_test, model.predict(X_test)))", True),
        ("print((model.predict(X_test) == y_test).mean())", True),
        ("GridSearchCV(SVC(), {}).fit(X_train, y_train).score(X_test, y_test)", True),
        ("GridSearchCV(SVC(), {}, scoring='f1').fit(X_train, y_train).score(X_test, y_test)", False),
        (SCORE + "print(classification_report(y_test, model.predict(X_test)))", False),
        (SCORE + "print(pd.crosstab(y_test, model.predict(X_test)))", False),
        (SCORE + "report(y_test, model.predict(X_test))", False),
        (SCORE + "report(model, X_test, y_test)", False),
        ("Ridge().fit(X_train, y_train).score(X_test, y_test)", False),
        ("", False),
    ],
)
def test_accuracy_on_imbalance(tmp_path, scoring, found):
    said = messages(tmp_path, "accuracy-on-imbalance", LOAD + XY + SPLIT + FIT + scoring, data=RARE)
    assert ["one class of `churn` holds 95.0% of the 600 rows" in each for each in said] == [True] * found


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("print(df['spend'].mean())", True),
        ("print(f'typically {df.spend.mean():.2f}')", True),
        ("average = np.mean(df['spend'])\nprint('typically', round(average, 1))", True),
        ("print(df['spend'].mean(), df['spend'].median())", False),
        ("print(np.log(df['spend']).mean())", False),
        ("df['spend'] = df['spend'].fillna(df['spend'].mean())\nprint(df)", False),
        ("print(df['age'].mean())", False),
        ("average = df.spend.mean()\nprint(f'typically {average:.2f}')", True),
    ],
)
def test_the_mean_of_a_long_tail(tmp_path, code, found):
    data = BASE.assign(spend=np.exp(1.5 * NOISE))
    assert bool(messages(tmp_path, "misleading-mean", LOAD + code, data=data)) == found


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("print(df.groupby('treatment').cured.agg('mean'))", True),
        ("print(df.groupby('treatment').mean(numeric_only=True))", True),
        ("df.groupby('treatment')[['cured']].mean().plot.bar()", True),
        ("# %%\ndf.groupby('treatment')['cured'].mean()\n# %%\n", True),
        ("rates = df.groupby('treatment')['cured'].mean()", False),
        ("print(df.groupby('severity')['cured'].mean())", False),
        ("print(df.groupby('treatment').cured.mean(), df.groupby(['severity', 'treatment']).mean())", False),
    ],
)
def test_reversed_means(tmp_path, code, found):
    assert bool(messages(tmp_path, "misleading-mean", LOAD + code, data=trial())) == found


DAYS = pd.date_range("2020-01-01", periods=ROWS)
SERIES = BASE.assign(date=DAYS, spend=NOISE.cumsum())


@pytest.mark.parametrize(
    ("rule", "data", "measurement"),
    [
        ("id-as-feature", BASE.assign(order_id=range(ROWS)), "`order_id` (600 rows of data.csv, 600 values)"),
        ("id-as-feature", BASE.assign(store_id=np.arange(ROWS) % 7), None),
        ("id-as-feature", BASE.assign(income=range(ROWS)), None),
        ("id-as-feature", BASE.assign(index=DAYS), None),
        ("random-split-on-groups", BASE.assign(patient_id=np.arange(ROWS) // 6), "600 rows, 100 values of"),
        ("random-split-on-groups", BASE.assign(patient_id=range(ROWS)), None),
        ("random-split-on-groups", BASE.assign(engine=np.arange(ROWS) // 6), None),
        ("random-split-on-groups", BASE.assign(user_id=np.arange(ROWS) // 6, rating=3), None),
        ("random-split-on-time", SERIES, "`date` (600 rows of data.csv, 600 dates)"),
        ("random-split-on-time", SERIES.assign(date=DAYS.strftime("%d/%m/%Y")), "600 dates"),
        ("random-split-on-time", SERIES.assign(date=DAYS.strftime("%b %d, %Y")), "600 dates"),
        ("random-split-on-time", BASE.assign(signup_date=DAYS), None),
        ("random-split-on-time", BASE.assign(date=DAYS[np.argsort(NOISE)]), None),
        ("unstratified-split", RARE, "one class of `churn` holds 95.0%"),
    ],
)
def test_the_data_shows_what_the_code_does_not(tmp_path, rule, data, measurement):
    said = messages(tmp_path, rule, PROGRAM, data=data)
    assert [measurement in each for each in said] == ([True] if measurement else [])
    assert not lint(tmp_path, rule, PROGRAM, read_data=False).findings


def test_the_data_settles_the_advice_on_scales(tmp_path):
    code = LOAD + "import sklearn\nsklearn.neural_network.MLPRegressor().fit(df[['age', 'visits']], df.spend)"
    rules = "unscaled-features,unscaled-target"
    features, target = messages(tmp_path, rules, code, data=BASE * [1000, 1000, 1, 1])
    assert "`age` spreads 2," in features
    assert "of the order of 1e5" in target
    assert not messages(tmp_path, rules, code, data=BASE / 50)
    assert len(lint(tmp_path, rules, code, read_data=False).findings) == 2
