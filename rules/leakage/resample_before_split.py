from collections.abc import Iterator

from mlmistakes_lint.api import (
    Flow,
    Holdout,
    Problem,
    Resampled,
    Rule,
    called_from,
    holdouts,
    looks_held_out,
    story,
    triggers,
)


class ResampleBeforeSplit(Rule):
    name = "resample-before-split"
    code = "MLM106"
    level = "error"
    summary = "Rows are oversampled, duplicated or augmented before a split, or the held-out rows are."
    why = """
        Copies or near copies of one row land on both sides, so the model is tested on what it has seen.
        The test set also gets a class balance that the real world does not have.
    """
    repair = """
        Split first and resample the training rows only. Under cross-validation, put the sampler in an
        imbalanced-learn pipeline.
    """
    ignore_when = """
        The copies of a row are kept on one side by a split that the linter cannot see.
    """
    wrong = """
        from imblearn.over_sampling import SMOTE
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        X, y = load_wine(return_X_y=True)
        X, y = SMOTE().fit_resample(X, y)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))
    """
    right = """
        from imblearn.over_sampling import SMOTE
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        X_train, y_train = SMOTE().fit_resample(X_train, y_train)
        print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for holdout in holdouts(flow):
            for fact in holdout.held.marks(Resampled):
                if fact.can_meet(holdout.event) and (harm := _harm(fact, holdout)):
                    yield Problem(
                        fact.site,
                        f"`{fact.site.brief}` adds to rows {harm}; resample the training rows only",
                        story(
                            fact.rows, called_from(fact), (fact, f"rows are {fact.how} here"), holdout=holdout
                        ),
                    )
                    break


def _harm(fact: Resampled, holdout: Holdout) -> str | None:
    """What the added rows do to the score, in the message's words."""
    cut = holdout.cut
    if cut and all(earlier.key != cut.key for earlier in fact.rows.cuts):
        if cut.split.respects == "groups" or cut.incidental:
            return None  # Nothing shows that copies land on both sides.
        later = "cross-validated" if holdout.is_fold else "split"
        return f"before they are {later}, so copies land on both sides and flatter the score"
    if fact.how == "oversampled" and holdout.scores and looks_held_out(fact.rows):
        return "that are held out, so the score is of made-up rows and a made-up class balance"
    return None
