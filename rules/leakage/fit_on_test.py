from collections.abc import Iterator

from mlmistakes_lint.api import (
    Fit,
    Flow,
    Guess,
    Holdout,
    Learned,
    Part,
    Prediction,
    Problem,
    Rule,
    Score,
    called_from,
    exposures,
    looks_held_out,
    scores_of,
    seem_apart,
    story,
    trained_models,
    triggers,
    why_held_out,
)

from .._repairs.fitted_step import reuse_fitted_step


class FitOnTest(Rule):
    name = "fit-on-test"
    code = "MLM101"
    level = "error"
    summary = "A learning step or a model is fitted on held-out rows alone."
    why = """
        A scaler, imputer or encoder that is fitted again on the test rows maps them differently from the
        rows that the model learned from: the same age gets another number, the same city another code. It
        also hides any drift between the two sets, which is what a test set is there to show. A model that
        is fitted on the test rows is scored on what it has memorised.
    """
    repair = """
        Fit on the training rows, keep the fitted object, and only call `transform` or `predict` on other
        rows.
    """
    ignore_when = """
        Each batch is normalised by itself on purpose, in production as well as here.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        scaler = StandardScaler()
        X_train = scaler.fit_transform(X_train)
        X_test = scaler.fit_transform(X_test)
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
        yield from _steps_fitted_on_test(flow)
        yield from _models_fitted_on_test(flow)


def _steps_fitted_on_test(flow: Flow) -> Iterator[Problem]:
    for exposure in exposures(flow):
        mark, holdout = exposure.mark, exposure.holdout
        if exposure.saw != "held-out rows alone" or not isinstance(mark, Learned):
            continue
        if mark.learns or mark.family == "encoder" or _is_refitted(mark, exposure.holdout):
            effect = "codes" if mark.family == "encoder" else "prepares"
            yield Problem(
                mark.site,
                f"`{mark.site.brief}` learns from held-out rows alone, so it {effect} them differently "
                "from the rows that the model knows; fit on the training rows, and only transform these",
                story(
                    mark.rows,
                    called_from(mark),
                    (mark, f"{mark.step} learns from held-out rows alone"),
                    holdout=holdout,
                ),
                fix=reuse_fitted_step(flow, mark),
            )


def _is_refitted(mark: Learned, holdout: Holdout) -> bool:
    """An object of unknown class, which had prepared the training rows, is fitted again."""
    earlier = holdout.trained.marks(Learned) if holdout.trained and mark.at.basis else ()
    return mark.family == "unknown" and any(
        each.estimator is mark.estimator and each.time < mark.time for each in earlier
    )


def _models_fitted_on_test(flow: Flow) -> Iterator[Problem]:
    for fit in trained_models(flow):
        rows = fit.features.rows
        builds_on_others = fit.features.marks(Prediction) or "calibrates" in fit.model.traits
        basis = why_held_out(rows) if all(map(_is_a_whole_set, rows)) and not builds_on_others else None
        if basis is not None and (score := _score_on_the_same_rows(flow, fit)):
            yield Problem(
                fit.site,
                f"`{fit.site.brief}` trains on the held-out rows that then give its score, so the score "
                "shows only what it memorised; fit on the training rows",
                story(rows, (fit, "the model is trained on held-out rows"), (score, "and is scored on them")),
                basis=basis + _doubts_of_purpose(flow, fit),
            )


def _doubts_of_purpose(flow: Flow, fit: Fit) -> tuple[Guess, ...]:
    """A helper that fits a model to each side may estimate something of each, such as a propensity."""
    others = (each.features.rows for each in trained_models(flow) if each.site == fit.site)
    each_side = any(seem_apart(rows, fit.features.rows) for rows in others)
    return (Guess(fit.site, "this model is meant to be tested"),) if each_side else ()


def _is_a_whole_set(part: Part) -> bool:
    """A side of a library's split, or all of a test file."""
    if part.cuts:
        return part.cuts[-1].split.method == "holdout"
    return part.dataset.role == "test" and part.dataset.loaded


def _score_on_the_same_rows(flow: Flow, fit: Fit) -> Score | None:
    trained = fit.features.rows
    scored = [
        (prediction.features.rows, scores[0])
        for prediction, scores in scores_of(flow).items()
        if prediction.fit is fit and not prediction.trains
    ]
    if any(seem_apart(rows, trained) and not looks_held_out(rows) for rows, _ in scored):
        return None  # The sides are swapped throughout.
    return next((score for rows, score in scored if rows == trained), None)
