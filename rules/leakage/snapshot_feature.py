from collections.abc import Iterator

from mlmistakes_lint.api import (
    Fit,
    Flow,
    Folded,
    Ordered,
    Problem,
    Rule,
    Statistic,
    called_from,
    exposures,
    naming,
    story,
    targets,
    triggers,
)


class SnapshotFeature(Rule):
    name = "snapshot-feature"
    code = "MLM111"
    level = "warning"
    summary = "Dated rows get a feature that sums up an entity's or a period's whole history."
    why = """
        A customer's lifetime total, attached to a visit from last year, includes everything that happened
        since. The model learns from a number that nobody could have known on that day.
    """
    repair = """
        Aggregate only what came before each row, with a running total or a shifted expanding window.
    """
    ignore_when = """
        The aggregate is of something that is fixed or known in advance.
    """
    wrong = """
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import TimeSeriesSplit, cross_val_score

        df = pd.read_csv("visits.csv", parse_dates=["date"]).sort_values("date")
        df["spent"] = df.groupby("user_id")["amount"].transform("sum")
        print(cross_val_score(LogisticRegression(), df[["spent"]], df["churn"], cv=TimeSeriesSplit()))
    """
    right = """
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import TimeSeriesSplit, cross_val_score

        df = pd.read_csv("visits.csv", parse_dates=["date"]).sort_values("date")
        df["spent"] = df.groupby("user_id")["amount"].cumsum() - df["amount"]
        print(cross_val_score(LogisticRegression(), df[["spent"]], df["churn"], cv=TimeSeriesSplit()))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for exposure in exposures(flow):
            mark, holdout, fit = exposure.mark, exposure.holdout, exposure.holdout.fit
            if not isinstance(mark, Statistic) or not fit or exposure.saw == "held-out rows alone":
                continue
            dated = fit.features.marks(Ordered) or (holdout.split and holdout.split.respects == "time")
            key = next(filter(naming.has_a_history, mark.by), None)
            if dated and key and not any(map(naming.is_date, mark.by)) and _makes_a_feature(mark, fit):
                yield Problem(
                    mark.site,
                    f"`{mark.site.brief}` sums up each `{key}` over all its rows, later ones included, "
                    "so dated rows get a feature from their future; aggregate only the rows before each",
                    story(mark.rows, called_from(mark), (mark, "sums up the whole history"), holdout=holdout),
                    basis=(naming.taken(mark.site, key, "has rows of several dates"),),
                )


def _makes_a_feature(statistic: Statistic, fit: Fit) -> bool:
    """Not of a sample that is a whole series, nor from the target: that is `feature-from-target`."""
    target_names = {name for name, _ in targets(fit)}
    return not (fit.labels and fit.labels.marks(Folded)) and any(
        target_names.isdisjoint(origin.name for origin in column.inputs)
        for column in fit.features.columns.named.values()
        if column.sure and statistic in column.marks
    )
