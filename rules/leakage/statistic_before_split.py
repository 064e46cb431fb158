from collections.abc import Iterator

from mlmistakes_lint.api import (
    Adjusted,
    Flow,
    Problem,
    Rule,
    called_from,
    exposures,
    is_by_target,
    step_of,
    story,
    triggers,
)


class StatisticBeforeSplit(Rule):
    name = "statistic-before-split"
    code = "MLM105"
    level = "warning"
    summary = "A statistic of all rows fills or scales data that is then split."
    why = """
        The held-out rows have a say in the values that the model trains on. On plentiful, stable data the
        effect is small; on few rows, or on a series whose range drifts, the score is flattered.
    """
    repair = """
        Split first and take the statistic from the training rows, or use an imputer or scaler in a
        pipeline.
    """
    ignore_when = """
        The statistic is a known constant of the domain, such as the maximum of a fixed scale.
    """
    wrong = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("customers.csv")
        df["age"] = df["age"].fillna(df["age"].mean())
        X, y = df[["age", "income"]], df["churn"]
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))
    """
    right = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("customers.csv")
        X, y = df[["age", "income"]], df["churn"]
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        usual = X_train.mean()
        X_train, X_test = X_train.fillna(usual), X_test.fillna(usual)
        print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING + triggers.TABLES

    def check(self, flow: Flow) -> Iterator[Problem]:
        for exposure in exposures(flow):
            mark, fit = exposure.mark, exposure.holdout.fit
            if exposure.saw != "both sides" or not isinstance(mark, Adjusted):
                continue
            if fit and is_by_target(flow, mark, fit):
                continue  # That is `feature-from-target`.
            statistic = mark.statistic
            yield Problem(
                statistic.site,
                f"`{statistic.site.brief}` is computed over the held-out rows too and then {mark.how} the "
                "training data, so the test is not on unseen rows; split first, and compute it from the "
                "training rows",
                story(
                    statistic.rows,
                    called_from(statistic),
                    (statistic, "computed from training and held-out rows together"),
                    (mark, f"that statistic {mark.how} the data here"),
                    holdout=exposure.holdout,
                ),
                cause=step_of(flow, mark),
            )
