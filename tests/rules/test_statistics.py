"""statistic-of-test and statistic-before-split."""

import pytest
from linting import expect, findings

WINE = "X, y = load_wine(return_X_y=True)\n"
SPLIT = WINE + "a, b, ya, yb = train_test_split(X, y, random_state=0)\n"
FILES = 'first, second = pd.read_csv("train.csv"), pd.read_csv("test.csv")\n'
TABLE = 'df = pd.read_csv("rows.csv")\n'
MODEL = "\na, b, ya, yb = train_test_split(X, y)\nSVC().fit(a, ya).score(b, yb)"
PREDICT = '\nSVC().fit(first[["v"]], first["y"]).predict(second[["v"]])'
USE = '\na, b, ya, yb = train_test_split(df[["v"]], df["y"], shuffle=False)\nRidge().fit(a, ya).score(b, yb)'

STATISTIC_OF_TEST = {
    "a side table of each set is scaled by itself": """signal_train = np.load("signal.npy")
extra = np.load("extra.npy")
extra_test = np.load("extra_test.npy")
extra = extra / np.std(extra, axis=0)
extra_test = extra_test / np.std(extra_test, axis=0)  # expect""",
    "in place on a column": FILES
    + 'second["v"].fillna(second["v"].mean(), inplace=True)  # expect'
    + PREDICT,
    "through a variable": FILES
    + 'usual = second.v.mode()[0]  # expect\nsecond.loc[second.v.isnull(), "v"] = usual'
    + PREDICT,
    "by group": FILES
    + 'second["v"] = second.groupby("c")["v"].transform(lambda s: s.fillna(s.median()))  # expect'
    + PREDICT,
    "through a dict": FILES
    + 'usual = {"v": second["v"].median()}  # expect\nsecond = second.fillna(usual)'
    + PREDICT,
    "through apply": FILES
    + """usual = second.groupby("c")["v"].mean()  # expect
second["v"] = second.apply(lambda r: usual[r["c"]] if pd.isnull(r["v"]) else r["v"], axis=1)"""
    + PREDICT,
    "random draws around the mean": FILES
    + """middle = second["v"].mean()  # expect
second["v"][second["v"].isnull()] = np.random.randint(middle - 1, middle + 1, size=9)"""
    + PREDICT,
    "a helper for both": SPLIT
    + """def standard(rows):
    return (rows - rows.mean(0)) / rows.std(0)  # expect
SVC().fit(standard(a), ya).score(standard(b), yb)""",
    "a helper that changes its argument": FILES
    + """def mend(frame):
    frame["v"] = frame["v"].fillna(frame["v"].mean())  # expect
mend(first)
mend(second)"""
    + PREDICT,
    "a list walked by number": FILES
    + """both = [first, second]
for i in range(len(both)):
    both[i]["v"] = both[i]["v"].fillna(both[i]["v"].mean())  # expect"""
    + PREDICT,
    "no model yet": FILES + 'second["v"] = second["v"].fillna(second["v"].mean())  # expect',
    "another column": FILES + 'second["w"] = second["w"].fillna(second["w"].mean())' + PREDICT,
    "only printed": FILES + 'print(second["v"].mean() - first["v"].mean())' + PREDICT,
    "the training value": SPLIT
    + "m, s = a.mean(0), a.std(0)\nSVC().fit((a - m) / s, ya).score((b - m) / s, yb)",
    "one image by its maximum": """import joblib
from elsewhere import photo
image = photo()
joblib.load("m.pkl").predict(image / image.max())""",
    "a covariance on the way to a plot": SPLIT
    + """def spread(rows):
    return (rows - rows.mean(0)).T.dot(rows)
print(spread(b))""",
    "scores rescaled for a metric": SPLIT
    + """from sklearn.metrics import roc_auc_score
roc_auc_score(yb, b[:, 0] / b[:, 0].max())""",
}

STATISTIC_BEFORE_SPLIT = {
    "a whole frame": TABLE + "df = df.fillna(df.median())  # expect" + USE,
    "each column in a loop": TABLE + "for c in df.columns:\n    df[c] = df[c] / df[c].max()  # expect" + USE,
    "a lambda down the columns": TABLE + "df = df.apply(lambda c: (c - c.min()) / c.std())  # expect" + USE,
    "np.where": TABLE + 'df["v"] = np.where(df["v"] == 0, np.median(df["v"]), df["v"])  # expect' + USE,
    "replace": TABLE + 'df["v"] = df["v"].replace(0, df["v"].mean())  # expect' + USE,
    "group means mapped": TABLE
    + 'usual = df.groupby("c")["v"].mean().to_dict()  # expect\ndf["v"] = df["v"].fillna(df["c"].map(usual))'
    + USE,
    "the commonest value": TABLE
    + 'df["v"] = df["v"].fillna(df["v"].value_counts().idxmax())  # expect'
    + USE,
    "category counts": TABLE + 'df["v"] = df["c"].map(df["c"].value_counts())  # expect' + USE,
    "train and test stacked": FILES
    + """both = pd.concat([first, second])
both["v"] = both["v"].fillna(both["v"].mean())  # expect
first, second = both[: len(first)], both[len(first) :]"""
    + PREDICT,
    "in place arithmetic": WINE + "X -= X.mean(axis=0)  # expect" + MODEL,
    "columns by position after usecols": """df = pd.read_csv("rows.csv", usecols=["v", "w", "y"])
df["v"] = df["v"].fillna(df["v"].mean())  # expect
X, y = df.iloc[:, 1:3], df.iloc[:, 0]"""
    + MODEL,
    "features that are themselves statistics": """from elsewhere import signals, y
X = np.array([[np.mean(read(name)), np.std(read(name))] for name in signals])
X = X / X.max(axis=0)  # expect"""
    + MODEL,
    "a ratio of group statistics": TABLE
    + """groups = df.groupby("c")["w"]
df["v"] = groups.transform("mean") / groups.transform("std")"""
    + USE,
    "a constant": WINE + "X = X / 255.0" + MODEL,
    "each row in a loop": WINE + "X = np.array([row / row.max() for row in X])" + MODEL,
    "outliers removed": TABLE + 'df = df[df["v"] < df["v"].quantile(0.99)]' + USE,
    "a training file that is not split": FILES
    + 'first["v"] = first["v"].fillna(first["v"].mean())'
    + PREDICT,
    "a model that fills gaps": TABLE
    + """df["v"] = df["v"].fillna(df["v"].mean())
known, gaps = df[df.age.notnull()], df[df.age.isnull()]
Ridge().fit(known[["v"]], known.age).predict(gaps[["v"]])""",
    "the first rows only": TABLE
    + """n = int(len(df) * 0.8)
v = df[["v"]].values
v = (v - v[:n].mean()) / v[:n].std()
Ridge().fit(v[:n], df.y[:n]).predict(v[n:])""",
}


@pytest.mark.parametrize("case", STATISTIC_OF_TEST)
def test_statistic_of_test(case):
    expect("statistic-of-test", STATISTIC_OF_TEST[case])


@pytest.mark.parametrize("case", STATISTIC_BEFORE_SPLIT)
def test_statistic_before_split(case):
    expect("statistic-before-split", STATISTIC_BEFORE_SPLIT[case])


def test_a_band_of_values_is_not_taken_for_the_split():
    program = """import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
t = pd.read_csv("t.csv")
t["a"] = t["a"].fillna(t["a"].median())
t = t[(t["b"] >= t["b"].quantile(0.05)) & (t["b"] <= t["b"].quantile(0.95))]
a, b, ya, yb = train_test_split(t.drop(columns="y"), t["y"])
SVC().fit(a, ya).score(b, yb)
"""
    [finding] = findings("statistic-before-split", program)
    assert [step.location.region.line for step in finding.trace if "set apart" in step.message] == [7]
