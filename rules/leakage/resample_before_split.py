from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Data,
    Flow,
    Guess,
    Holdout,
    Problem,
    Resampled,
    Rule,
    Saved,
    called_from,
    contents,
    holdouts,
    story,
    trained_models,
    triggers,
    why_held_out,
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
            for fact in [each for each in holdout.held.marks(Resampled) if _crosses(each, holdout)]:
                later = "cross-validated" if holdout.is_fold else "split"
                yield Problem(
                    fact.site,
                    f"`{fact.site.brief}` adds copies of rows that are {later} afterwards, so they land on "
                    "both sides and flatter the score; resample the training rows only",
                    story(fact.rows, called_from(fact), (fact, f"rows are {fact.how} here"), holdout=holdout),
                    cause=holdout,
                    basis=_doubts(fact, holdout),
                )
        for fact in _oversampled_but_not_trained_on(flow):
            if (basis := why_held_out(fact.rows)) is not None:
                yield Problem(
                    fact.site,
                    f"`{fact.site.brief}` oversamples the held-out rows, so their score is of made-up rows "
                    "and a made-up class balance; resample the training rows only",
                    story(fact.rows, called_from(fact), (fact, "held-out rows are oversampled here")),
                    basis=basis,
                )


def _crosses(fact: Resampled, holdout: Holdout) -> bool:
    """Examples were added before a split that does not keep them together."""
    cut = holdout.cut
    if cut is None or cut.split.respects == "groups" or cut.incidental or not fact.of_examples:
        return False
    if fact.how == "drawn with replacement" and (holdout.held.made_of("made") or fact.time > cut.split.time):
        return False  # A simulation draws a centre for each row, and a sampler partners for a batch.
    return all(earlier.key != cut.key for earlier in fact.rows.cuts)


def _doubts(fact: Resampled, holdout: Holdout) -> Basis:
    """A bootstrap repeats a whole fit, with any folds inside it, and those may give no score to flatter."""
    scored = any(not each.call or each.call.last_name != "cross_val_predict" for each in holdout.scores)
    if fact.how == "drawn with replacement" and holdout.is_fold and holdout.prediction and not scored:
        return (Guess(holdout.event.site, "these predictions are scored", "low"),)
    return ()


def _oversampled_but_not_trained_on(flow: Flow) -> Iterator[Resampled]:
    """Of rows that are scored or saved."""
    saved = [
        part.table for each in flow.all(Saved) for part in contents(each.value) if isinstance(part, Data)
    ]
    trained_on = {fact for fit in trained_models(flow) for fact in fit.features.facts}
    for table in [*(holdout.held for holdout in holdouts(flow) if holdout.scores), *saved]:
        yield from (
            each for each in table.marks(Resampled) if each.how == "oversampled" and each not in trained_on
        )
