import pytest
from linting import expect

START = 'days = pd.read_csv("days.csv")\n'
MODEL = """
X_train, X_test, y_train, y_test = train_test_split(days.drop(columns=dropped), days["sold"], shuffle=False)
Ridge().fit(X_train, y_train).score(X_test, y_test)
"""


@pytest.mark.parametrize("key", ['f"mean{n}"', '"mean" + str(n)', '"mean%d" % n', '"mean{}".format(n)'])
@pytest.mark.parametrize(
    ("source", "dropped", "mark"),
    [
        ('days["sold"]', ["sold"], "  # expect"),
        ('days["sold"].shift(1)', ["sold"], ""),
        ('days["sold"]', ["sold", "mean3", "mean7"], ""),
    ],
)
def test_columns_that_a_loop_names_are_known_one_by_one(key, source, dropped, mark):
    loop = f"for n in (3, 7):\n    days[{key}] = {source}.rolling(n).mean(){mark}\n"
    expect("feature-from-target", f"{START}{loop}dropped = {dropped}{MODEL}")


def test_lags_that_a_comprehension_names_make_a_series():
    lags = 'days = days.assign(**{f"lag{n}": days["sold"].shift(n) for n in (1, 7)})\n'
    expect("random-split-on-time", f"{START}{lags}train_test_split(days)  # expect")
