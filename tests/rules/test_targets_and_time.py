"""Features that hold the target, the future or an identifier."""

import pytest
from linting import expect

FILES = 'first, second = pd.read_csv("train.csv"), pd.read_csv("test.csv")\n'
TABLE = 'df = pd.read_csv("rows.csv")\n'
MODEL = "\na, b, ya, yb = train_test_split(X, y)\nSVC().fit(a, ya).score(b, yb)"
SERIES = 'df = pd.read_csv("days.csv", parse_dates=["date"]).sort_values("date")\n'
USE = '\na, b, ya, yb = train_test_split(df[["v"]], df["y"], shuffle=False)\nRidge().fit(a, ya).score(b, yb)'

TARGET_AS_FEATURE = {
    "a baseline reads no feature": TABLE
    + "from sklearn.dummy import DummyRegressor\nDummyRegressor().fit(df, df.y)",
    "the whole frame": TABLE + "SVC().fit(df, df.y)  # expect",
    "scaled on the way": TABLE + 'SVC().fit(StandardScaler().fit_transform(df), df["y"])  # expect',
    "copied before the pop": TABLE + 'X = df.copy()\ny = df.pop("y")\nSVC().fit(X, y)  # expect',
    "an alias that is popped": TABLE + 'X = df\ny = df.pop("y")\nSVC().fit(X, y)',
    "deleted": TABLE + 'y = df["y"]\ndel df["y"]\nSVC().fit(df, y)',
    "all the column names": TABLE + 'SVC().fit(df[list(df.columns)].values, df["y"].values)  # expect',
    "removed from the names": TABLE
    + 'names = list(df.columns)\nnames.remove("y")\nSVC().fit(df[names], df["y"])',
    "the wrong name filtered": TABLE
    + 'SVC().fit(df[[c for c in df.columns if c != "id"]], df["y"])  # expect',
    "a set difference": TABLE + 'SVC().fit(df[np.setdiff1d(df.columns, ["y"])], df["y"])',
    "a mask of names": TABLE + 'SVC().fit(df.loc[:, df.columns != "y"], df["y"])',
    "the test file's names": FILES + 'SVC().fit(first[second.columns], first["y"])',
    "by position": TABLE + "SVC().fit(df.iloc[:, 0:9], df.iloc[:, 8])  # expect",
    "all but the last": TABLE + "SVC().fit(df.iloc[:, :-1], df.iloc[:, -1])",
    "all and the last": TABLE + "SVC().fit(df.iloc[:, 1:].values, df.iloc[:, -1].values)  # expect",
    "an unknown slice": TABLE + 'SVC().fit(df.iloc[:, :-1], df["y"])',
    "the label's source": TABLE
    + 'df["good"] = df["mark"] > 5\nSVC().fit(df.drop(columns="good"), df["good"])  # expect',
    "tomorrow's value": TABLE
    + 'df["next"] = df["y"].shift(-1)\nRidge().fit(df.drop(columns="next"), df["next"])',
    "offset slices": TABLE + 'Ridge().fit(df[:-1], df["y"][1:])',
    "labels from another file": TABLE + 'SVC().fit(df, pd.read_csv("labels.csv")["y"])',
    "left out by a column transformer": TABLE
    + """from sklearn.compose import make_column_transformer
make_pipeline(make_column_transformer((StandardScaler(), ["v"])), SVC()).fit(df, df["y"])""",
    "one finding for many models": TABLE + 'SVC().fit(df, df["y"])  # expect\nRidge().fit(df, df["y"])',
    "numeric columns and a regressor": TABLE
    + """X = df[[c for c in df.columns if df[c].dtype != "object"]]
Ridge().fit(X, df["y"])  # expect""",
    "numeric columns and a label that may be text": TABLE + 'SVC().fit(df.select_dtypes("number"), df["y"])',
    "a parameter": 'def train(table):\n    y = table["y"]\n    return SVC().fit(table.drop(columns=["id"]), y)  # expect',
    "left in a synthetic frame": """df = pd.DataFrame({"v": np.random.rand(9)})
df["y"] = df["v"] > 0.5
SVC().fit(df[["v"]], df["y"])
SVC().fit(df, df["y"])  # expect""",
    "a table merged with itself": TABLE + 'df = df.merge(df, on="key")\nSVC().fit(df[["v"]], df["y"])',
    "a list that is reversed": TABLE
    + 'names = ["v", "y"]\nnames.reverse()\nSVC().fit(df[["v"]], df[names[0]])',
    "a name inserted in front": TABLE
    + 'names = ["v"]\nnames.insert(0, "y")\nSVC().fit(df[["v"]], df[names[0]])',
    "a list that is sorted": TABLE + 'SVC().fit(df[["v"]], df[sorted(["v", "y"], reverse=True)[0]])',
    "a slice of names": TABLE + 'SVC().fit(df.loc[:, "v":"y"], df["y"])  # expect',
    "synthetic data": "X = np.random.rand(9, 1)\nRidge().fit(X, 3 * X[:, 0] ** 2)",
    "a batch that holds its label": "def step(batch):\n    SVC().fit(batch, batch.label)",
    "labels made from the text": TABLE
    + """from sklearn.feature_extraction.text import TfidfVectorizer
df["mood"] = df["text"].str.contains("good")
SVC().fit(TfidfVectorizer().fit_transform(df["text"]), df["mood"])""",
}

FEATURE_FROM_TARGET = {
    "means by category": TABLE + 'df["v"] = df.groupby("c")["y"].transform("mean")  # expect' + USE,
    "means mapped": TABLE + 'df["v"] = df["c"].map(df.groupby("c")["y"].mean())  # expect' + USE,
    "means merged": TABLE
    + """means = df.groupby("c").agg(v=("y", "mean")).reset_index()  # expect
df = df.merge(means, on="c", how="left")"""
    + USE,
    "means of the training rows": TABLE
    + """p, q = train_test_split(df)
means = p.groupby("c")["y"].mean()
p["v"], q["v"] = p["c"].map(means), q["c"].map(means)
Ridge().fit(p[["v"]], p["y"]).score(q[["v"]], q["y"])""",
    "an unshifted window": SERIES + 'df["v"] = df["y"].rolling(3).mean()  # expect' + USE,
    "a shifted window": SERIES + 'df["v"] = df["y"].shift(1).rolling(3).mean()' + USE,
    "a window shifted afterwards": SERIES + 'df["v"] = df["y"].rolling(3).mean().shift()' + USE,
    "a difference": SERIES + 'df["v"] = df["y"].diff()  # expect' + USE,
    "a running total less its own row": SERIES + 'df["v"] = df["y"].cumsum() - df["y"]' + USE,
    "bins of the target": TABLE + 'df["v"] = pd.cut(df["y"], 4)  # expect' + USE,
    "through assign": TABLE + "df = df.assign(v=lambda d: d.y / d.w)  # expect" + USE,
    "through apply": TABLE + 'df["v"] = df.apply(lambda r: r["y"] * r["w"], axis=1)  # expect' + USE,
    "left in by a drop": TABLE
    + 'df["v"] = np.log(df["y"])  # expect\nRidge().fit(df.drop(columns="y"), df["y"])',
    "the target is the logarithm": TABLE
    + 'df["v"] = np.log(df["y"])\nRidge().fit(df.drop(columns=["y", "v"]), df["v"])',
    "today's value for tomorrow's target": SERIES
    + 'df["v"] = df["w"].rolling(3).mean()\ndf["y"] = df["w"].shift(-1)'
    + USE,
}

FUTURE_FEATURE = {
    "a negative shift": SERIES + 'df["v"] = df.groupby("shop")["w"].shift(-2)  # expect' + USE,
    "a backward fill": SERIES + 'df["v"] = df["v"].bfill()  # expect' + USE,
    "a backward fill by name": SERIES + 'df = df.fillna(method="bfill")  # expect' + USE,
    "interpolation": SERIES + "df.interpolate(inplace=True)  # expect" + USE,
    "interpolation of rows that are no series": TABLE + "df = df.interpolate()" + USE,
    "a smoothed table of seasons": SERIES
    + """usual = df.groupby("day_of_year")["w"].mean().rolling(7, center=True).mean()
df["v"] = df["day_of_year"].map(usual)"""
    + USE,
    "a forward fill of another column": SERIES
    + 'df["w"] = df["w"].ffill()\ndf["v"] = df["v"].bfill()  # expect'
    + USE,
    "a forward fill by name": SERIES + 'df = df.fillna(method="ffill").fillna(method="bfill")' + USE,
    "a tensor that is resized": SERIES
    + 'import torch\ndf["v"] = torch.nn.functional.interpolate(df["v"], size=3)'
    + USE,
    "offsets both ways": SERIES + 'for k in (1, -1):\n    df["v"] = df["w"].shift(k)  # expect' + USE,
    "a forward fill": SERIES + "df = df.ffill().bfill()" + USE,
    "a forward join": SERIES
    + """other = pd.read_csv("rates.csv")[["date", "v"]]
df = pd.merge_asof(df, other, on="date", direction="forward")  # expect"""
    + USE,
    "a backward join": SERIES + 'df = pd.merge_asof(df, pd.read_csv("rates.csv"), on="date")' + USE,
    "a comparison with tomorrow as the target": SERIES
    + 'df["y"] = (df["v"].shift(-1) > df["v"]).astype(int)'
    + USE,
    "a helper column left in": SERIES
    + """df["next"] = df["w"].shift(-1)  # expect
df["y"] = df["next"] > df["w"]
SVC().fit(df.drop(columns="y"), df["y"])""",
    "lags and leads side by side": SERIES
    + """from elsewhere import names
wide = pd.concat([df.shift(1), df.shift(-1)], axis=1)
wide.columns = names
Ridge().fit(wide.drop(columns="t+1"), wide["t+1"])""",
}

SNAPSHOT_FEATURE = {
    "merged totals": SERIES
    + """totals = df.groupby("customer_id").agg(v=("w", "sum"))  # expect
df = df.merge(totals, on="customer_id")"""
    + USE,
    "the month's mean": SERIES + 'df["v"] = df.groupby("month")["w"].transform("mean")  # expect' + USE,
    "the same day's mean": SERIES + 'df["v"] = df.groupby("date")["w"].transform("mean")' + USE,
    "rows without dates": TABLE + 'df["v"] = df.groupby("customer_id")["w"].transform("sum")' + USE,
    "a past window": SERIES
    + 'df["v"] = df.groupby("customer_id")["w"].transform(lambda s: s.shift().expanding().mean())'
    + USE,
    "the target, which has its own rule": SERIES
    + 'df["v"] = df.groupby("customer_id")["y"].transform("mean")'
    + USE,
}

ID_AS_FEATURE = {
    "listed": TABLE + 'SVC().fit(df[["id", "v"]], df["y"])  # expect',
    "dropped": FILES + 'SVC().fit(first.drop(columns=["Id", "y"]), first["y"])\nprint(second["Id"])',
    "the index": 'df = pd.read_csv("rows.csv", index_col="id")\nprint(df["id"])\nSVC().fit(df.drop(columns="y"), df["y"])',
    "never shown to exist": TABLE + 'SVC().fit(df.drop(columns="y"), df["y"])',
    "sliced away": TABLE + 'print(df["id"])\nSVC().fit(df.iloc[:, 1:-1], df["y"])',
}


@pytest.mark.parametrize("case", TARGET_AS_FEATURE)
def test_target_as_feature(case):
    expect("target-as-feature", TARGET_AS_FEATURE[case])


@pytest.mark.parametrize("case", FEATURE_FROM_TARGET)
def test_feature_from_target(case):
    expect("feature-from-target", FEATURE_FROM_TARGET[case])


@pytest.mark.parametrize("case", FUTURE_FEATURE)
def test_future_feature(case):
    expect("future-feature", FUTURE_FEATURE[case])


@pytest.mark.parametrize("case", SNAPSHOT_FEATURE)
def test_snapshot_feature(case):
    expect("snapshot-feature", SNAPSHOT_FEATURE[case])


@pytest.mark.parametrize("case", ID_AS_FEATURE)
def test_id_as_feature(case):
    expect("id-as-feature", ID_AS_FEATURE[case])
