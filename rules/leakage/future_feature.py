from collections.abc import Iterator
from itertools import product

from mlmistakes_lint.api import (
    Column,
    Flow,
    Folded,
    Ordered,
    Problem,
    Rule,
    Table,
    Windowed,
    called_from,
    holdouts,
    of_type,
    story,
    trained_models,
    triggers,
)


class FutureFeature(Rule):
    name = "future-feature"
    code = "MLM110"
    level = "error"
    summary = "A feature of a time series reads later rows."
    why = """
        A negative shift, a centred window, a backward fill or an interpolation uses values that do not
        exist yet at the moment of the prediction. The backtest looks good, and the live forecast does
        not.
    """
    repair = """
        Use only the past: a positive shift, a trailing window, a forward fill.
    """
    ignore_when = """
        The later values are known in advance, as holidays and planned prices are.
    """
    wrong = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import TimeSeriesSplit, cross_val_score

        df = pd.read_csv("sales.csv", parse_dates=["date"]).sort_values("date")
        df["trend"] = df["temp"].rolling(7, center=True).mean()
        df = df.dropna()
        print(cross_val_score(Ridge(), df[["trend"]], df["sales"], cv=TimeSeriesSplit()))
    """
    right = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import TimeSeriesSplit, cross_val_score

        df = pd.read_csv("sales.csv", parse_dates=["date"]).sort_values("date")
        df["trend"] = df["temp"].rolling(7).mean()
        df = df.dropna()
        print(cross_val_score(Ridge(), df[["trend"]], df["sales"], cv=TimeSeriesSplit()))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for fit in trained_models(flow):
            if fit.labels is None or fit.labels.marks(Folded):
                continue
            for mark, series in product(_looks_ahead(fit.features, fit.labels), fit.features.marks(Ordered)):
                yield Problem(
                    mark.site,
                    f"`{mark.site.brief}` reads later rows ({mark.how}) into a feature, so the "
                    "score is of a forecast that sees the future; use earlier rows only",
                    story(
                        fit.features.rows,
                        called_from(mark),
                        (mark, "reads later rows"),
                        (fit, "the result is a feature here"),
                    ),
                    basis=series.at.basis,
                )
        if not trained_models(flow):
            yield from _filled_before_a_split(flow)


def _filled_before_a_split(flow: Flow) -> Iterator[Problem]:
    """Where no model shows which column is the target, only a fill is sure to be wrong."""
    for holdout in holdouts(flow):
        table = holdout.trained
        for mark, series in product(table.marks(Windowed), table.marks(Ordered)) if table else ():
            if mark.ahead and mark.fills:
                yield Problem(
                    mark.site,
                    f"`{mark.site.brief}` reads later rows ({mark.how}) into the training rows, so a "
                    "model of them sees the future; use earlier rows only",
                    story(holdout.held.rows, called_from(mark), (mark, "reads later rows"), holdout=holdout),
                    basis=series.at.basis,
                )


def _looks_ahead(features: Table, labels: Table) -> Iterator[Windowed]:
    """The windows that read later rows into a feature."""
    for column in features.columns.each():
        for mark in of_type(column.marks, Windowed):
            builds_target = "negative" in mark.how and mark in labels.columns.marks
            lingers = builds_target and _may_be_the_target(column, features, labels)
            if mark.ahead and column.sure and not lingers:
                yield mark


def _may_be_the_target(column: Column, features: Table, labels: Table) -> bool:
    """What builds the target may linger on a column that the walk cannot tell from it."""
    origins = {label.origin for label in labels.columns.each()}
    unnamed = column is features.columns.rest or not features.columns.named
    return unnamed or column.origin in origins or column.inputs <= origins
