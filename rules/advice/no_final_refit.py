from collections.abc import Iterator

from mlmistakes_lint.api import (
    Estimator,
    Event,
    Fit,
    Flow,
    Problem,
    Rule,
    Saved,
    contents,
    holdouts,
    story,
    trained_models,
    triggers,
)


class NoFinalRefit(Rule):
    name = "no-final-refit"
    code = "MLM911"
    level = "note"
    summary = "The model that is saved, or predicts the final file, saw only the training part of a split."
    why = """
        The held-out rows have done their job once the model is scored. Leaving them out of the final model
        throws labelled data away, and in a series it is the most recent data.
    """
    repair = """
        After scoring, fit the same model on all the labelled rows, and use that one.
    """
    ignore_when = """
        Data is plentiful, or the very model that was scored has to be the one that ships.
    """
    wrong = """
        import joblib
        from sklearn import datasets, ensemble, model_selection

        X, y = datasets.load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)
        model = ensemble.RandomForestClassifier().fit(X_train, y_train)
        print(model.score(X_test, y_test))
        joblib.dump(model, "model.joblib")
    """
    right = """
        import joblib
        from sklearn import datasets, ensemble, model_selection

        X, y = datasets.load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)
        model = ensemble.RandomForestClassifier().fit(X_train, y_train)
        print(model.score(X_test, y_test))
        joblib.dump(model.fit(X, y), "model.joblib")
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        scored = {
            each.fit: each for each in holdouts(flow) if each.scores and each.split and not each.is_fold
        }
        for fit, use, verb in _final_uses(flow):
            holdout = scored.get(fit)
            # A fit that watches validation rows needs them, and so do a training loop and a calibration.
            if holdout is None or fit.watched or "torch" in fit.model.traits or _calibrates(fit):
                continue
            later = (each.features.rows for each in trained_models(flow) if each.time > fit.time)
            refitted = any(rows.covers(holdout.held.rows) for rows in later)
            tested_later = isinstance(use, Saved) and holdout.scores[-1].time > use.time
            if not refitted and not tested_later:
                yield Problem(
                    use.site,
                    f"the `{fit.model.label}` that {verb} in `{use.site.brief}` saw only the training "
                    "rows, so the held-out labels are wasted; after scoring, fit it again on all the rows",
                    story(fit.features.rows, (use, f"the same model {verb}"), holdout=holdout),
                    cause=fit.features.rows[0].dataset,
                )


def _calibrates(fit: Fit) -> bool:
    return fit.model.made is not None and fit.model.made.constant(None, "cv") == "prefit"


def _final_uses(flow: Flow) -> Iterator[tuple[Fit, Event, str]]:
    saves = [
        (part.fit, saved)
        for saved in flow.all(Saved)
        for part in contents(saved.value)
        if isinstance(part, Estimator) and part.fit and part.fit.time < saved.time
    ]
    # Where each of several rivals is saved, the files record an experiment, and none is the final model.
    kinds = {saved: fit.model.name for fit, saved in saves if fit.model.task}
    if len(set(kinds.values())) < 2:
        yield from ((fit, saved, "is saved") for fit, saved in saves)
    for holdout in holdouts(flow):
        final = all(each.kind == "file" and each.role == "test" for each in holdout.held.rows.datasets)
        if final and holdout.fit and holdout.prediction and not holdout.scores:
            yield holdout.fit, holdout.prediction, "predicts the test file"
