"""Polars programs get the findings of their pandas twins."""

from textwrap import dedent

import pytest
from linting import expect

START = 'import polars as pl\nimport polars.selectors as cs\ndf = pl.read_csv("rows.csv")\n'
SPLIT = """
X_train, X_test, y_train, y_test = train_test_split(df.drop("y"), df["y"])
Ridge().fit(X_train, y_train).score(X_test, y_test)
"""
IN_TIME = """
train, test = df.head(800), df.slice(800)
Ridge().fit(train.drop("y"), train["y"]).score(test.drop("y"), test["y"])
"""


def check(rule, *parts):
    expect(rule, START + "".join(map(dedent, parts)))


@pytest.mark.parametrize(
    "step",
    [
        'df.with_columns(pl.col("a").fill_null(pl.col("a").mean()))  # expect',
        'df.with_columns(pl.col("a").fill_null(pl.median("a")))  # expect',
        'df.with_columns(pl.col("a").fill_null(df["a"].mean()))  # expect',
        'df.with_columns(pl.col("a").fill_null(strategy="mean"))  # expect',
        'df.with_columns(z=pl.col("a") - pl.col("a").mean())  # expect',
        'df.with_columns(pl.col("a", "b") / pl.col("a", "b").max())  # expect',
        'df.with_columns([(pl.col(c) / pl.col(c).max()).alias(f"{c}_s") for c in ["a"]])  # expect',
        'df.with_columns(cs.numeric().fill_null(strategy="mean"))  # expect',
        'df.with_columns(a=pl.when(pl.col("a").is_null()).then(pl.mean("a")).otherwise("a"))  # expect',
        'df.lazy().with_columns(pl.col("a").fill_null(pl.col("a").mean())).collect()  # expect',
        'df.fill_null(strategy="mean")  # expect',
        'df.with_columns(pl.col("a").fill_null(0), pl.col("b").log1p().name.suffix("_log"))',
        'df.with_columns(pl.col("a") / pl.sum_horizontal("a", "b"))',
        'df.with_columns(z=pl.col("a") - pl.col("a").mean()).drop("z")',
        'df.with_columns(z=pl.col("a") - pl.col("a").mean()).select("a", "y")',
        'df.with_columns(z=pl.col("a") - pl.col("a").mean()).select(pl.exclude("z"))',
        'df.filter(pl.col("a") > pl.col("a").mean())',
    ],
)
def test_statistics(step):
    check("statistic-before-split", f"df = {step}", SPLIT)


@pytest.mark.parametrize(("source", "mark"), [("test", "  # expect"), ("train", "")])
def test_statistic_of_a_filtered_side(source, mark):
    code = f"""
        train, test = df.filter(pl.col("year") < 2020), df.filter(pl.col("year") >= 2020)
        test = test.with_columns(pl.col("a").fill_null({source}.select(pl.mean("a")).item())){mark}
        Ridge().fit(train.drop("y"), train["y"]).score(test.drop("y"), test["y"])
    """
    check("statistic-of-test", code)


@pytest.mark.parametrize(
    "expression",
    [
        'pl.col("a").shift(-1))  # expect',
        'pl.col("a").shift(-1).over("shop"))  # expect',
        'pl.col("a").rolling_mean(7, center=True))  # expect',
        'pl.col("a").backward_fill())  # expect',
        'pl.col("a").fill_null(strategy="backward"))  # expect',
        'pl.col("a").interpolate())  # expect',
        'pl.col("a").shift(1))',
        'pl.col("a").rolling_mean(7).over("shop"))',
        'pl.col("a").forward_fill().backward_fill())',
        'pl.col("a").forward_fill().backward_fill().over("shop"))',
    ],
)
def test_later_rows(expression):
    check("future-feature", f'df = df.sort("date").with_columns(f={expression}', IN_TIME)


def test_a_negative_shift_may_build_the_target():
    check("future-feature", 'df = df.sort("date").with_columns(pl.col("a").shift(-1).alias("y"))', IN_TIME)


@pytest.mark.parametrize(
    "step",
    [
        'df.with_columns((pl.col("y") / pl.col("area")).alias("rate"))  # expect',
        'df.with_columns(pl.col("y").mean().over("town").alias("level"))  # expect',
        'df.join(df.group_by("town").agg(pl.col("y").mean().alias("level")), on="town")  # expect',
        'df.join(df.group_by("town").agg(pl.col("a").mean().alias("level"), pl.len()), on="town")',
        'df.with_columns(pl.col("y").shift(1).alias("last"))',
        'df.with_columns(pl.col("y").log1p())',
    ],
)
def test_features_from_the_target(step):
    check("feature-from-target", f"df = {step}", SPLIT)


@pytest.mark.parametrize(
    ("features", "mark"),
    [
        ('df.select(pl.exclude("id"))', "  # expect"),
        ('df.select("a", "y").to_numpy()', "  # expect"),
        ('df.drop(pl.col("id"))', "  # expect"),
        ('df.select(pl.exclude("id", "y"))', ""),
        ('df.select(pl.all().exclude(["y"]))', ""),
        ('df.select(pl.col("^x_.*$"))', ""),
        ('df.select([c for c in df.columns if c != "y"])', ""),
        ('df.drop(pl.col("y"))', ""),
    ],
)
def test_target_among_the_features(features, mark):
    check("target-as-feature", f'Ridge().fit({features}, df.select("y").to_series()){mark}')


def test_a_converted_frame_drops_columns():
    code = """
        df = pl.from_pandas(pd.read_csv("other.csv"))
        Ridge().fit(df.drop("y"), df["y"])
    """
    check("target-as-feature", code)


def test_a_random_split_of_a_series():
    code = """
        df = df.with_columns(pl.col("day").str.to_date()).sort(pl.col("day"))
        df = df.with_columns(last=pl.col("y").shift(1))
        X_train, X_test, y_train, y_test = train_test_split(df.drop("y"), df["y"])  # expect
        Ridge().fit(X_train, y_train).score(X_test, y_test)
    """
    check("random-split-on-time", code)


def test_a_scaler_fitted_before_a_shuffled_frame_is_sliced():
    code = """
        df = df.sample(fraction=1, shuffle=True)
        scaler = StandardScaler().fit(df.drop("y"))  # expect
        train, test = df[:800], df[800:]
        model = Ridge().fit(scaler.transform(train.drop("y")), train["y"])
        model.score(scaler.transform(test.drop("y")), test["y"])
    """
    check("fit-before-split", code)


def test_shared_subexpressions_are_evaluated_once():
    doubled = "e = e + e\n" * 60
    check("feature-from-target", 'e = pl.col("a")\n', doubled, "df = df.with_columns(b=e)", SPLIT)


@pytest.mark.parametrize(
    "rows",
    ['df.group_by("shop").agg(pl.col("*").tail(90)).explode(["a", "y"])', 'df.partition_by("shop")[0]'],
)
def test_the_rows_of_groups_keep_their_history(rows):
    check("random-split-on-time", f'df = df.sort("date")\ntrain_test_split({rows})  # expect')
