"""Columns that a formula computes, and those that a correlation picks."""

import pytest
from linting import expect

START = """import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
df = pd.read_csv("homes.csv")
"""
SCORED = """
A, B, a, b = train_test_split({}, df["price"], random_state=0)
print(Ridge().fit(A, a).score(B, b))
"""


@pytest.mark.parametrize(
    "step",
    [
        'df = df.eval("ratio = price / area")  # expect',
        'df.eval("ratio = `price` / area", inplace=True)  # expect',
        'df["ratio"] = df.eval("price / area")  # expect',
        'df = df.eval("half = price / 2\\nratio = half / area")  # expect',
        'df = df.eval("ratio = rooms / area")',
        'df = df.eval("ratio = @price / area")',
        "df = df.eval(\"ratio = kind == 'price'\")",
    ],
)
def test_a_formula_reads_the_columns_that_it_names(step):
    expect("feature-from-target", START + step + SCORED.format('df[["ratio", "rooms"]]'))


@pytest.mark.parametrize(
    "step",
    [
        'c = df.corr()["price"].abs()  # expect\nkept = c[c > 0.3].index',
        'kept = df.corr()["price"].sort_values().tail(5).index  # expect',
        'kept = df.corrwith(df["price"]).nlargest(5).index  # expect',
        'kept = [k for k in df.columns if df[k].corr(df["price"]) > 0.3]  # expect',
        'kept = df.columns[df.corr()["price"].abs() > 0.3]  # expect',
        "kept = df.corr().index",
        'c = df.corr()["price"]\nkept = c.iloc[c.argsort()].index',
        'kept = df.corr()["price"].sort_values().index',
        'c = df.corr()["price"]\nprint(c[c > 0.3])\nkept = c.index',
    ],
)
def test_a_correlation_that_picks_columns_has_learned_from_its_rows(step):
    expect("fit-before-split", START + step + SCORED.format('df[kept].drop(columns="price")'))
