"""Selections of one table that need not be the same rows, nor apart."""

import pytest
from linting import PRELUDE, expect

from mlmistakes_lint import check_source

PROGRAM = """
import sites
df = pd.read_csv("rows.csv")
first = {}
second = {}
model = Ridge().fit(first[["a"]], first["y"])
print(model.score(second[["a"]], second["y"]))"""


def traced(first, second):
    return check_source(PRELUDE + PROGRAM.format(first, second)).models.traced == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('df.merge(pd.read_csv("old.csv"), on="id")', 'df.merge(pd.read_csv("new.csv"), on="id")'),
        ('df.where(df["a"] < 3).dropna()', 'df.where(df["a"] >= 3).dropna()'),
        ('df.nsmallest(800, "day")', 'df.nlargest(200, "day")'),
        ('df.drop_duplicates("id", keep="first")', 'df.drop_duplicates("id", keep="last")'),
        ('df[df["site"].isin(sites.OLD)]', 'df[df["site"].isin(sites.NEW)]'),
        ('df[df["site"].isin([1, 2])]', 'df[df["site"].isin([2, 3])]'),
    ],
)
def test_two_selections_are_neither_the_same_nor_traced(first, second):
    expect("scored-on-train", PROGRAM.format(first, second))
    assert not traced(first, second)


@pytest.mark.parametrize("selection", ["df.dropna()", 'df.nlargest(200, "day")'])
def test_one_selection_is_the_same_rows(selection):
    expect("scored-on-train", PROGRAM.format(selection, "first") + "  # expect")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('df[df["site"].isin([1, 2])]', 'df[df["site"].isin([3])]'),
        ('df[df["site"].isin(sites.OLD)]', 'df[~df["site"].isin(sites.OLD)]'),
    ],
)
def test_lists_that_are_known_to_share_nothing_part_the_rows(first, second):
    assert traced(first, second)


@pytest.mark.parametrize(
    "filed",
    [
        "{name: rows.copy() for name, rows in sites.load().items()}",
        '{name: pd.read_csv(f"{name}.csv") for name in sites.NAMES}',
        'dict(list(df.groupby("site")))',
    ],
)
def test_two_keys_of_a_dict_that_a_loop_filled_are_not_the_same_rows(filed):
    sides = f'(parts := {filed})["north"]', 'parts["south"]'
    expect("scored-on-train", PROGRAM.format(*sides))
    assert not traced(*sides)


def test_one_table_under_every_key_is_the_same_rows():
    sides = '(parts := {name: df for name in sites.NAMES})["north"]', 'parts["south"]'
    expect("scored-on-train", PROGRAM.format(*sides) + "  # expect")
