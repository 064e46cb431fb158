from collections.abc import Iterator

from mlmistakes_lint.api import (
    Flow,
    Problem,
    Rule,
    called_from,
    story,
    triggers,
)

from .._repairs.ordered_split import keep_time_order
from .._shared.ignored import ignored


class RandomSplitOnTime(Rule):
    name = "random-split-on-time"
    code = "MLM201"
    level = "error"
    summary = "The rows are a series in time, and the split ignores their order."
    why = """
        Neighbouring rows of a series are nearly the same. A shuffled split leaves each test row between
        two training rows, so the model only has to interpolate, and folds train on the future to predict
        the past. A forecast has neither help.
    """
    repair = """
        Train on the past and test on the future: `shuffle=False` on sorted rows, a cut-off date, or
        `TimeSeriesSplit`.
    """
    ignore_when = """
        The task is to fill gaps inside a known period, or each row is an independent series of its own.
    """
    wrong = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("sales.csv", parse_dates=["date"]).sort_values("date")
        df["yesterday"] = df["sales"].shift(1)
        df = df.dropna()
        X, y = df[["yesterday", "temp"]], df["sales"]
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(Ridge().fit(X_train, y_train).score(X_test, y_test))
    """
    right = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("sales.csv", parse_dates=["date"]).sort_values("date")
        df["yesterday"] = df["sales"].shift(1)
        df = df.dropna()
        X, y = df[["yesterday", "temp"]], df["sales"]
        X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)
        print(Ridge().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for split, table, what, signs in ignored(flow):
            repair = "use `TimeSeriesSplit`" if split.method == "fold" else "split at a point in time"
            for sign in signs if what == "time" else ():
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` ignores that the rows are a series (they are {sign.what}), so the "
                    f"model trains on the future of the rows that test it; {repair}",
                    story(
                        table.rows,
                        (sign.event, f"the rows are {sign.what}"),
                        called_from(split),
                        (split, "and are split without regard to time"),
                    ),
                    fix=keep_time_order(flow, split),
                )
