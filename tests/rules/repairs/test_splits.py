import pytest
from repairing import fixes, leaves

TAKE = 'X, y = df[["age", "pay"]], df["churn"]'
SORTED = 'sales = pd.read_csv("sales.csv", parse_dates=["date"]).sort_values("date")'
SERIES = 'X, y = sales[["temp"]], sales["up"]'
SPLIT = "X_train, X_test, y_train, y_test = train_test_split"
SCORE = "SVC().fit(X_train, y_train).score(X_test, y_test)"


@pytest.mark.parametrize("wrong", ["a, b, c, d", "a, b, d, c", "c, a, d, b"])
def test_swapped_results_are_put_in_order(wrong, folder):
    result = fixes(
        "swapped-split",
        f"""
      {TAKE}
    - {wrong} = train_test_split(X, y, test_size=0.25)
    + a, c, b, d = train_test_split(X, y, test_size=0.25)
      SVC().fit(a, b).score(c, d)
    """,
        folder,
    )
    assert [result[name].shape for name in "abcd"] == [(90, 2), (90,), (30, 2), (30,)]


def test_right_names_in_the_wrong_use_are_not_swapped():
    leaves("swapped-split", f"{TAKE}\n{SPLIT}(X, y)\nSVC().fit(X_test, y_test).score(X_train, y_train)")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("X, y", "X, y, shuffle=False"),
        ("X, y,", "X, y, shuffle=False,"),
        ("X, y, shuffle=True", "X, y, shuffle=False"),
        ("X, y, stratify=y, test_size=0.25, random_state=0", "X, y, test_size=0.25, shuffle=False"),
    ],
)
def test_sorted_rows_are_split_in_order(old, new, folder):
    marked = f"  {SORTED}\n  {SERIES}\n- {SPLIT}({old})\n+ {SPLIT}({new})\n  {SCORE}"
    result = fixes("random-split-on-time", marked, folder)
    dates = result["sales"]["date"]
    assert dates[result["X_train"].index].max() < dates[result["X_test"].index].min()


@pytest.mark.parametrize(
    "lines",
    [
        """
    - ms.cross_val_score(Ridge(), X, y)
    + ms.cross_val_score(Ridge(), X, y, cv=ms.TimeSeriesSplit(n_splits=5))
    """,
        """
    - from sklearn.model_selection import cross_validate
    - cross_validate(Ridge(), X, y, cv=3)
    + from sklearn.model_selection import cross_validate, TimeSeriesSplit
    + cross_validate(Ridge(), X, y, cv=TimeSeriesSplit(n_splits=3))
    """,
        """
    - folds = KFold(4, shuffle=True)
    + folds = ms.TimeSeriesSplit(n_splits=4)
      ms.GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=folds).fit(X, y)
    """,
    ],
)
def test_folds_of_sorted_rows_move_forwards(lines, folder):
    start = f"      import sklearn.model_selection as ms\n      {SORTED}\n      {SERIES}"
    fixes("random-split-on-time", start + lines, folder)


@pytest.mark.parametrize(
    "load",
    [
        SORTED.replace('sort_values("date")', 'set_index("date")'),
        SORTED.replace('sort_values("date")', 'sort_values("date", ascending=False)'),
        SORTED.replace('sort_values("date")', 'sort_values(["shop", "date"])'),
        SORTED + ".sample(frac=1)",
        SORTED.replace('"date")', '["shop", "date"]).groupby(["shop", "date"]).last().reset_index()')
        + '\nshops = sales.groupby("shop")\nsales["temp"] = shops["temp"].shift(1)',
        SORTED + '.sort_values("shop")',
        'sales = pd.read_csv("sales.csv")\nsales["temp"] = sales.groupby("shop")["temp"].shift(1)',
    ],
)
def test_no_fix_unless_the_rows_are_in_time_order(load):
    leaves("random-split-on-time", f"{load}\n{SERIES}\n{SPLIT}(X, y)\n{SCORE}")


def test_no_fix_where_every_row_must_be_tested():
    predict = "from sklearn.model_selection import cross_val_predict\ncross_val_predict(SVC(), X, y)"
    leaves("random-split-on-time", f"{SORTED}\n{SERIES}\n{predict}")


@pytest.mark.parametrize("step", ["-1", "(-1)"])
def test_rows_that_were_reversed_are_not_split_in_order(step):
    leaves(
        "random-split-on-time", f"{SORTED}\nsales = sales.iloc[::{step}]\n{SERIES}\n{SPLIT}(X, y)\n{SCORE}"
    )
