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
    step_of,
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
        for exposure in exposures(flow):
            mark, holdout = exposure.mark, exposure.holdout
            if exposure.saw != "held-out rows alone" or not isinstance(mark, Adjusted):
                continue
            statistic = mark.statistic
            if not _may_be_one_sample(flow, mark, holdout):
                yield Problem(
                    statistic.site,
                    f"`{statistic.site.brief}` is computed from the held-out rows alone and then {mark.how} "
                    "them, so they are prepared differently from the training rows; compute it from the "
                    "training rows, and use that for both",
                    story(
                        statistic.rows,
                        called_from(statistic),
                        (statistic, "computed from held-out rows alone"),
                        (mark, f"that statistic {mark.how} the held-out rows here"),
                        holdout=holdout,
                    ),
                    fix=use_training_statistic(flow, mark, holdout),
                    cause=step_of(flow, mark),
                )


def _may_be_one_sample(flow: Flow, mark: Adjusted, holdout: Holdout) -> bool:
    """What is scaled by itself is one of many windows, one subject's history for a saved model, or an
    unknown array that may be a single image or signal."""
    rows, cut = mark.statistic.rows, holdout.cut
    if any(last != cut and last.split.method == "slice" and last.split.at.loops for last in rows.cuts[-1:]):
        return True
    if mark.how == "fills" or (cut and cut.split.method != "item"):
        return False
    changed = (each.table for each in flow.all(Applied) if each.mark is mark)
    if not holdout.trained and any(table.grain == "row" for table in changed):
        return True
    if mark.statistic.of_columns and all(dataset.received for dataset in rows.datasets):
        return False
    tables = ((read := load_of(dataset)) and ".read_" in read.name for dataset in rows.datasets)
    return not looks_held_out(rows) and not all(tables)
