from collections.abc import Iterator

from mlmistakes_lint.api import (
    Flow,
    Folded,
    Mention,
    Ordered,
    Problem,
    Rule,
    Split,
    Table,
    blind_splits,
    called_from,
    holdouts,
    naming,
    story,
    targets,
    time_order_in_data,
    triggers,
)

from .._repairs.ordered_split import keep_time_order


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
        for split, tables in blind_splits(flow).items():
            if (fact := _best_evidence(flow, split, tables)) and not _parts_whole_sequences(flow, split):
                repair = "use `TimeSeriesSplit`" if split.method == "fold" else "split at a point in time"
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` ignores that the rows are a series (they are {fact.why}), so the "
                    f"model trains on the future of the rows that test it; {repair}",
                    story(
                        fact.rows,
                        (fact, f"the rows are {fact.why}"),
                        called_from(split),
                        (split, "and are split without regard to time"),
                    ),
                    fix=keep_time_order(flow, split),
                )


def _best_evidence(flow: Flow, split: Split, tables: list[Table]) -> Ordered | None:
    """What shows that the rows were a series before the split. The data is asked if the code is silent."""
    facts = [fact for table in tables for fact in table.marks(Ordered) if fact.can_meet(split)]
    before = [fact for fact in facts if all(cut.split is not split for cut in fact.rows.cuts)]
    before += _trends(flow, split)
    if before:
        return max(before, key=lambda fact: (fact.in_order, -fact.time))
    measured = time_order_in_data(flow, tables[0])
    return Ordered(split.at, measured, tables[0].rows) if measured else None


def _trends(flow: Flow, split: Split) -> Iterator[Ordered]:
    """The code follows the target from date to date, and gives the model parts of the date."""
    for holdout in holdouts(flow):
        fit = holdout.fit
        if fit and holdout.split is split and any(column.dated for column in fit.features.columns.each()):
            trends = [f"groups of {name}" for name, _ in targets(fit)]
            for each in flow.all(Mention):
                if each.how in trends and naming.is_date(each.name) and each.rows.related(fit.features.rows):
                    yield Ordered(each.at, f"followed from one `{each.name}` to the next", each.rows)


def _parts_whole_sequences(flow: Flow, split: Split) -> bool:
    """Each sample is a whole series, with a label for each of its steps."""
    fits = (holdout.fit for holdout in holdouts(flow) if holdout.split is split)
    return any(fit and fit.labels and fit.labels.marks(Folded) for fit in fits)
