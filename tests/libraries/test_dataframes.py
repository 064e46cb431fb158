"""Joins, the direction of time and seeds, as pandas and Polars have them."""

import pytest
from linting import expect

SAMPLED = 'df = pd.read_csv("a.csv")\ntest = df.sample(frac=0.2)\n'
SCORE = '\nRidge().fit(train[["a"]], train["y"]).score(test[["a"]], test["y"])'


@pytest.mark.parametrize(
    "train",
    [
        'test[["id"]].merge(df, "right_anti", "id")',
        'df.merge(test, how="left", indicator=True).query("_merge == \'left_only\'")',
        "df.reindex(index=df.index.symmetric_difference(test.index))",
        "df.filter(items=df.index.drop(test.index), axis=0)",
        "pd.concat([test, df]).drop_duplicates(keep=False)",
    ],
)
def test_other_rows_than_a_sample(train):
    expect("MLM1", f"{SAMPLED}train = {train}{SCORE}")


@pytest.mark.parametrize("train", ['df.merge(test[["id"]], on="id", how="left")', "df.reindex(df.index)"])
def test_rows_that_still_hold_the_sample(train):
    expect("train-test-overlap", f"{SAMPLED}train = {train}{SCORE}  # expect")


@pytest.mark.parametrize(
    ("order", "newest_first"),
    [
        ('sort_values("date")', False),
        ('sort_values(["shop", "date"], ascending=[False, True])', False),
        ('sort_values(["shop", "date"], ascending=[True, False])', True),
        ('sort_values("date").iloc[::-1]', True),
        ('sort_values("date", ascending=False)[::-1]', False),
        ('set_index("date").sort_index(ascending=False)', True),
        ('set_index("date").sort_index(ascending=False).sort_index()', False),
    ],
)
@pytest.mark.parametrize(
    ("window", "reads_rows_below"),
    [
        ("diff()", False),
        ('transform("bfill")', True),
        ("pipe(np.roll, -1)", True),
        ("cumsum()", False),
        ("ffill()", False),
        ('rolling(3, closed="left").mean()', False),
        ('groupby(df["shop"]).transform("pct_change", -1)', True),
        ("rolling(pd.api.indexers.FixedForwardWindowIndexer(window_size=3)).sum()", True),
    ],
)
def test_which_rows_are_the_future(order, newest_first, window, reads_rows_below):
    mark = "  # expect" * (newest_first != reads_rows_below)
    expect(
        "future-feature",
        f"""
        df = pd.read_csv("a.csv", parse_dates=["date"]).{order}
        df["f"] = df["price"].{window}{mark}
        Ridge().fit(df[["f"]], df["y"])
        """,
    )


@pytest.mark.parametrize(
    ("before", "between", "seed", "alike"),
    [
        ("", "", "random_state=np.random.RandomState(1)", True),
        ("np.random.seed(1)", "", "", False),
        ("np.random.seed(1)", "np.random.seed(2)", "", False),
        ("np.random.RandomState(1)", "np.random.RandomState(1)", "", False),
        ("state = np.random.get_state()", "np.random.set_state(state)", "", True),
    ],
)
def test_two_splits_draw_alike_only_from_one_state(before, between, seed, alike):
    expect(
        "misaligned-rows",
        f"""
        X, y = load_wine(return_X_y=True)
        {before}
        X_train, X_test = train_test_split(X, {seed})
        {between}
        y_train, y_test = train_test_split(y, {seed})
        SVC().fit(X_train, y_train){"" if alike else "  # expect"}
        """,
    )


@pytest.mark.parametrize(
    ("step", "learns"),
    [
        ("StandardScaler(with_mean=False)", True),
        ("StandardScaler(with_mean=False, with_std=False)", False),
        ('SelectKBest(k="all")', False),
        ("SplineTransformer(knots=KNOTS)", False),
        ('SplineTransformer(knots="quantile")', True),
        ("RBFSampler()", True),
        ("RBFSampler(random_state=0)", False),
    ],
)
def test_whether_a_step_differs_when_it_is_fitted_again(step, learns):
    expect(
        "fit-on-test",
        f"""
        X_train, X_test, y_train, y_test = train_test_split(*load_wine(return_X_y=True))
        model = SVC().fit({step}.fit_transform(X_train, y_train), y_train)
        model.score({step}.fit_transform(X_test, y_test), y_test){"  # expect" * learns}
        """,
    )


@pytest.mark.parametrize(
    "sides",
    [
        '(shops := df.groupby("shop")).head(-2), shops.tail(2)',
        "df.reindex(range(800)), df.reindex(range(800, 1000))",
        "df.drop(index=range(800, 1000)), df.drop(index=range(800))",
        '[df.merge(ids) for ids in train_test_split(df[["id"]])]',
    ],
)
def test_two_sets_that_are_not_the_same_rows(sides):
    expect("scored-on-train", f'df = pd.read_csv("a.csv")\ntrain, test = {sides}\nprint({SCORE})')


@pytest.mark.parametrize(("second", "mark"), [("np.random.default_rng(0)", ""), ("first", "  # expect")])
def test_each_generator_has_its_own_state(second, mark):
    expect(
        "misaligned-rows",
        f"""
        X, y = load_wine(return_X_y=True)
        first = np.random.default_rng(0)
        second = {second}
        first.shuffle(X)
        second.shuffle(y)
        SVC().fit(X, y){mark}
        """,
    )
