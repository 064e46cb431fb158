from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Learned, Problem, Rule, called_from, exposures, story, triggers

from .._repairs.fit_after_split import fit_after_split


class FitBeforeSplit(Rule):
    name = "fit-before-split"
    code = "MLM102"
    level = "warning"
    summary = "A step learns from the training rows and the held-out rows together."
    why = """
        Whatever the step estimates (means, components, a vocabulary, which columns to keep) then depends
        on the rows that are meant to stand for unseen data. For a scaler on plentiful, stable data the
        effect is small. For a step that reads the labels it can be the whole score, so that case is an
        error.
    """
    repair = """
        Split first. Fit the step on the training rows and apply it to both sides, or put it in a pipeline
        with the model.
    """
    ignore_when = """
        The rows to predict on are all known in advance and no others will ever come, as in some
        competitions.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        X = StandardScaler().fit_transform(X)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(SVC().fit(X_train, y_train).score(X_test, y_test))
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        scaler = StandardScaler()
        X_train = scaler.fit_transform(X_train)
        X_test = scaler.transform(X_test)
        print(SVC().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for exposure in exposures(flow):
            mark = exposure.mark
            if exposure.saw == "both sides" and isinstance(mark, Learned) and mark.learns:
                what = "the held-out rows and their labels" if mark.supervised else "the held-out rows"
                purpose = " which columns to keep" if mark.family == "selector" else ""
                yield Problem(
                    mark.site,
                    f"`{mark.site.brief}` learns{purpose} from {what} as well as the training rows, so the "
                    "test is not on unseen rows; split first, and fit on the training rows",
                    story(
                        mark.rows,
                        called_from(mark),
                        (mark, f"{mark.step} learns{purpose} from training and held-out rows together"),
                        holdout=exposure.holdout,
                    ),
                    level="error" if mark.supervised else None,
                    fix=fit_after_split(flow, mark, exposure.holdout),
                )
