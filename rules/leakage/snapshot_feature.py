from collections.abc import Hashable, Iterator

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

_GOODS = frozenset(["store", "shop", "item", "product", "ticker", "symbol"])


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
            mark, holdout = exposure.mark, exposure.holdout
            if not isinstance(mark, Statistic) or not holdout.fit or exposure.saw == "held-out rows alone":
                continue
            features, split = holdout.fit.features, holdout.split
            dated = features.marks(Ordered) or (split and split.respects == "time")
            keys = [key for key in mark.by if _has_a_history(key)]
            if not dated or not keys or any(map(naming.is_date, mark.by)):
                continue
            labels = holdout.fit.labels
            if _makes_a_feature(mark, holdout.fit) and not (labels and labels.marks(Folded)):
                yield Problem(
                    mark.site,
                    f"`{mark.site.brief}` sums up each `{keys[0]}` over all its rows, later ones included, "
                    "so dated rows get a feature from their future; aggregate only the rows before each",
                    story(mark.rows, called_from(mark), (mark, "sums up the whole history"), holdout=holdout),
                )


def _has_a_history(key: Hashable) -> bool:
    names_goods = not _GOODS.isdisjoint(naming.words(key)[:1])
    return names_goods or naming.is_entity(key) or naming.is_identifier(key) or naming.is_period(key)


def _makes_a_feature(statistic: Statistic, fit: Fit) -> bool:
    """One that is computed from the target does not count: that is `feature-from-target`."""
    target_names = {name for name, _ in targets(fit)}
    return any(
        target_names.isdisjoint(origin.name for origin in column.inputs)
        for column in fit.features.columns.named.values()
        if column.sure and statistic in column.marks
    )
