from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Fit,
    Flow,
    Guess,
    Holdout,
    Learned,
    Part,
    Prediction,
    Problem,
    Rows,
    Rule,
    Score,
    called_from,
    exposures,
    handed_in,
    is_within_a_model,
    looks_held_out,
    query,
    scores_of,
    seem_apart,
    story,
    trained_models,
    triggers,
    why_called_test,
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
        if mark.learns or mark.family == "encoder" or _is_refitted(flow, mark, holdout):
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


def _is_refitted(flow: Flow, mark: Learned, holdout: Holdout) -> bool:
    """An object of unknown class, which had prepared the training rows, is fitted again."""
    trained = holdout.trained
    if not (trained and mark.at.basis and mark.family == "unknown"):
        return False
    # Where no model is seen, the training rows are known only as the split left them.
    steps = (
        trained.marks(Learned)
        if holdout.fit
        else [one for one in flow.all(Learned) if one.rows.same(trained.rows)]
    )
    return any(each.estimator is mark.estimator and each.time < mark.time for each in steps)


def _models_fitted_on_test(flow: Flow) -> Iterator[Problem]:
    for fit in trained_models(flow):
        if _builds_on_another_model(fit):
            continue
        rows = fit.features.rows
        rows = rows.without(
            cut for cut in rows.cuts if cut.split.site == fit.site
        )  # Its own validation split.
        handed = rows.without(cut for cut in rows.cuts if is_within_a_model(cut.split))
        rows = handed if handed != rows and _score_on(flow, rows, fit) is None else rows
        basis = _why_the_test_set(flow, rows, fit)
        if basis is not None and (score := _score_on(flow, rows, fit)):
            twins = _fits_of_other_sides(flow, fit)
            # One object that is fitted to each side in turn does what its class is for.
            is_reused = any(each.model.root is fit.model.root for each in twins)
            site = fit.site if is_reused else handed_in(fit, rows, score)
            purpose = (Guess(fit.site, "this model is meant to be tested"),) if twins else ()
            yield Problem(
                site,
                f"`{site.brief}` trains on the held-out rows that then give its score, so the score "
                "shows only what it memorised; fit on the training rows",
                story(rows, (fit, "the model is trained on held-out rows"), (score, "and is scored on them")),
                basis=basis + purpose,
                moved_from=fit.site,
            )


def _builds_on_another_model(fit: Fit) -> bool:
    """A blend or a calibration needs rows that are new to that model. An encoder that saw all has none."""
    bases = (each.fit for each in fit.features.marks(Prediction))
    is_new = any(base is None or not base.features.rows.covers(fit.features.rows) for base in bases)
    return is_new or "calibrates" in fit.model.traits


def _why_the_test_set(flow: Flow, rows: Rows, fit: Fit) -> Basis | None:
    """What it rests on that a fit's rows are the test set; None if nothing says so."""
    scored = [each.features.rows for each in _scored(flow).get(fit, ())]
    swapped = any(seem_apart(other, rows) and not looks_held_out(other) for other in scored)
    # Folds may serve as shards, whose models are judged on other rows.
    is_whole = all(map(_is_a_whole_set, rows)) or (all(map(_is_a_fold, rows)) and set(scored) == {rows})
    if not swapped and is_whole and (basis := why_held_out(rows)) is not None:
        return basis
    return why_called_test(flow, rows, fit)


def _fits_of_other_sides(flow: Flow, fit: Fit) -> list[Fit]:
    """A helper that fits a model to each side may estimate something of each, such as a propensity."""
    others = (each for each in trained_models(flow) if each.site == fit.site)
    return [each for each in others if seem_apart(each.features.rows, fit.features.rows)]


def _is_a_whole_set(part: Part) -> bool:
    """A side of a library's split, or all of a test file."""
    if part.cuts:
        return part.cuts[-1].split.method == "holdout"
    return part.dataset.role == "test" and part.dataset.loaded


def _is_a_fold(part: Part) -> bool:
    return bool(part.cuts) and part.cuts[-1].split.method == "fold"


def _score_on(flow: Flow, rows: Rows, fit: Fit) -> Score | None:
    own = (each for each in _scored(flow).get(fit, ()) if each.features.rows)
    among = (scores_of(flow)[each][0] for each in own if set(each.features.rows) <= set(rows))
    return next(among, None)


@query
def _scored(flow: Flow) -> dict[Fit, list[Prediction]]:
    found: dict[Fit, list[Prediction]] = {}
    for each in scores_of(flow):
        if each.fit and not each.trains:
            found.setdefault(each.fit, []).append(each)
    return found
