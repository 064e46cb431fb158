from collections.abc import Iterator

from mlmistakes_lint.api import (
    Adjusted,
    Applied,
    Flow,
    Holdout,
    Problem,
    Rule,
    called_from,
    exposures,
    load_of,
    looks_held_out,
    naming,
    story,
    triggers,
)

from .._repairs.training_statistic import use_training_statistic


class StatisticOfTest(Rule):
    name = "statistic-of-test"
    code = "MLM104"
    level = "warning"
    summary = "A statistic of the held-out rows fills or scales them."
    why = """
        The model learned what a filled or scaled value means on the training rows. A different median or
        deviation gives the same raw value another meaning, makes each prediction depend on the other rows
        in its batch, and cannot be repeated on one new row.
    """
    repair = """
        Compute the statistic once, on the training rows, and use that value for every set.
    """
    ignore_when = """
        Each batch is normalised by itself on purpose, in production as well as here.
    """
    wrong = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        train["age"] = train["age"].fillna(train["age"].median())
        test["age"] = test["age"].fillna(test["age"].median())
        print(RandomForestClassifier().fit(train[["age"]], train["churn"]).predict(test[["age"]]))
    """
    right = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        usual_age = train["age"].median()
        train["age"] = train["age"].fillna(usual_age)
        test["age"] = test["age"].fillna(usual_age)
        print(RandomForestClassifier().fit(train[["age"]], train["churn"]).predict(test[["age"]]))
    """
    triggers = triggers.MODELLING + triggers.TABLES

    def check(self, flow: Flow) -> Iterator[Problem]:
        reported = set()
        for exposure in exposures(flow):
            mark, holdout = exposure.mark, exposure.holdout
            if exposure.saw != "held-out rows alone" or not isinstance(mark, Adjusted):
                continue
            statistic = mark.statistic
            if _is_within_an_entity(flow, mark, holdout):
                continue
            if _is_a_set_of_rows(mark, holdout) and (statement := statistic.site.statement) not in reported:
                reported.add(statement)
                yield Problem(
                    statistic.site,
                    f"`{statistic.site.brief}` is taken from the held-out rows and {mark.how} them, so "
                    "they are prepared differently from the training rows; use the training rows' value",
                    story(
                        statistic.rows,
                        called_from(statistic),
                        (statistic, "taken from held-out rows alone"),
                        (mark, f"it {mark.how} them"),
                        holdout=holdout,
                    ),
                    fix=use_training_statistic(flow, mark, holdout),
                )


def _is_a_set_of_rows(mark: Adjusted, holdout: Holdout) -> bool:
    """An unknown array that is scaled by its own maximum may be a single image or signal."""
    rows = mark.statistic.rows
    last = rows.cuts[-1] if rows.cuts else None
    if last and last != holdout.cut and last.split.method == "slice" and last.split.at.loops:
        return False  # One of many windows, each scaled by itself.
    if looks_held_out(rows):
        return True
    if any(dataset.role == "train" for dataset in rows.datasets) and not holdout.cut:
        return False
    cut = holdout.cut
    if cut and cut.split.method != "item":
        return cut.split.method != "holdout"
    return mark.how == "fills" or all(
        (read := load_of(dataset)) and ".read_" in read.name for dataset in rows.datasets
    )


def _is_within_an_entity(flow: Flow, mark: Adjusted, holdout: Holdout) -> bool:
    """Another file holds other patients or recordings, for which the training rows have no value to offer."""
    keys = mark.statistic.by
    own = any(naming.is_identifier(key) or naming.is_entity(key) for key in keys)
    if holdout.trained is None:  # One sample for a saved model, made from the history of its subject.
        own |= any(each.mark is mark and each.table.grain == "row" for each in flow.all(Applied))
    return own and mark.how == "scales" and holdout.cut is None
