from collections.abc import Iterator

from mlmistakes_lint.api import (
    Applied,
    Estimator,
    Fit,
    Flow,
    Holdout,
    Learned,
    Part,
    Prediction,
    Problem,
    Rule,
    Saved,
    Score,
    called_from,
    exposures,
    looks_held_out,
    scores_of,
    seem_apart,
    story,
    trained_models,
    triggers,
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
    # A loop over many tables may pair one's fit with another's holdout.
    too_early = {
        (each.mark.site, each.mark.at.callers) for each in exposures(flow) if each.saw == "both sides"
    }
    for exposure in exposures(flow):
        mark, holdout = exposure.mark, exposure.holdout
        if mark.at.loops and (mark.site, mark.at.callers) in too_early:
            continue
        if exposure.saw != "held-out rows alone" or not isinstance(mark, Learned):
            continue
        depends_on_rows = mark.learns or mark.family == "encoder"
        if _is_for_a_picture(mark, holdout) or _is_made_to_keep(flow, mark, holdout):
            continue
        if depends_on_rows and _is_the_test_side(holdout):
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
                fix=reuse_fitted_step(flow, mark, holdout),
            )


def _models_fitted_on_test(flow: Flow) -> Iterator[Problem]:
    for fit in trained_models(flow):
        if _trains_on_test_rows(fit) and (score := _score_on_the_same_rows(flow, fit)):
            yield Problem(
                fit.site,
                f"`{fit.site.brief}` trains on the held-out rows that then give its score, so the score "
                "shows only what it memorised; fit on the training rows",
                story(
                    fit.features.rows,
                    (fit, "the model is trained on held-out rows"),
                    (score, "and is scored on them"),
                ),
            )


def _is_the_test_side(holdout: Holdout) -> bool:
    """A model of the test rows that predicts on the training rows does not make those a test set."""
    cut = holdout.cut
    if cut is not None:
        return cut.split.method != "holdout" or cut.side != 0
    return any(dataset.role != "train" for dataset in holdout.held.rows.datasets)


def _is_for_a_picture(mark: Learned, holdout: Holdout) -> bool:
    """Where no model shows what is used, that is the likely purpose of a projection or a clustering."""
    return not holdout.prediction and mark.family in ("decomposition", "clusterer")


def _trains_on_test_rows(fit: Fit) -> bool:
    """A model that stacks or calibrates others is meant to, and does not count."""
    features = fit.features
    if features.marks(Prediction) or "calibrates" in fit.model.traits:
        return False
    return all(map(_is_a_test_set, features.rows))


def _is_a_test_set(part: Part) -> bool:
    """The test side of a library's split, or the whole of a test file."""
    if part.cuts:
        last = part.cuts[-1]
        return last.split.method == "holdout" and last.side != 0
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


def _is_made_to_keep(flow: Flow, mark: Learned, holdout: Holdout) -> bool:
    """A step for a model from elsewhere, saved or applied to other rows, is fitted on its training rows."""
    if holdout.trained or looks_held_out(holdout.held.rows) or mark.estimator is None:
        return False
    saved = any(isinstance(each.value, Estimator) and each.value.learned is mark for each in flow.all(Saved))
    return saved or any(each.mark is mark and each.table.rows != mark.rows for each in flow.all(Applied))
