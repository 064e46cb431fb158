from collections.abc import Iterator

from mlmistakes_lint.api import (
    Call,
    Data,
    Fit,
    Flow,
    Learned,
    Prediction,
    Problem,
    Rule,
    Score,
    Table,
    Transform,
    metrics,
    operations,
    story,
    triggers,
)

_UNDOING = {log: f"`{inverse}`" for inverse, log in operations.INVERSES.items()} | {"log10": "`10 ** x`"}
_SCALES = frozenset([*_UNDOING, *operations.INVERSES, "scaled"])


class TargetTransformNotInverted(Rule):
    name = "target-transform-not-inverted"
    code = "MLM306"
    level = "error"
    summary = "Predictions of a logged or scaled target meet raw labels, or get the wrong inverse."
    why = """
        A model predicts on the scale that it learned. The distance from a log price of 12 to a price of
        160,000 says nothing about the model, and the wrong inverse gives numbers that only look like prices.
    """
    repair = """
        Undo the transform with its own inverse (`exp` for `log`, `expm1` for `log1p`, the target's scaler),
        or let `TransformedTargetRegressor` do both.
    """
    ignore_when = """
        The labels were transformed before they were loaded.
    """
    wrong = """
        import numpy as np
        from sklearn.datasets import load_diabetes
        from sklearn.linear_model import Ridge
        from sklearn.metrics import mean_absolute_error
        from sklearn.model_selection import train_test_split

        X, y = load_diabetes(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        model = Ridge().fit(X_train, np.log1p(y_train))
        print(mean_absolute_error(y_test, model.predict(X_test)))
    """
    right = wrong.replace("model.predict(X_test)", "np.expm1(model.predict(X_test))")
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for call in flow.calls(*[f"numpy.{name}" for name in operations.INVERSES], ".inverse_transform"):
            if problem := _wrong_inverse(flow, call):
                yield problem
        for score in flow.all(Score):
            fit = score.predictions[0].fit if len(score.predictions) == 1 else None
            if fit and (found := _mismatch(score, fit)):
                step, fault = found
                yield Problem(
                    score.site,
                    f"`{score.site.brief}` compares {fault}, so the score means nothing; bring both to one "
                    "scale first",
                    story(
                        fit.features.rows,
                        (step.by, "only one side gets this transform"),
                        (fit, "the model is trained here"),
                        (score, "the two scales meet here"),
                    ),
                    cause=step.by.site,
                )


def _form(table: Table) -> tuple[Transform, ...] | None:
    """The changes of scale that the values are under, if that is all that was done to them."""
    form = table.columns.blended().form
    known = form is not None and all(each.name in _SCALES for each in form)
    return form if known else None


def _mismatch(score: Score, fit: Fit) -> tuple[Transform, str] | None:
    truth, predicted = score.truth, score.predicted or fit.labels
    if (
        score.metric == "unknown"
        or score.metric in metrics.RANKING
        or not (truth and predicted and fit.labels)
    ):
        return None
    if truth.marks(Prediction):
        truth, predicted = predicted, truth
    ours, theirs, learned = _form(predicted), _form(truth), _form(fit.labels)
    if ours is None or theirs is None or learned is None or bool(ours) == bool(theirs):
        return None
    (step, *more) = ours or theirs
    if more or truth.marks(Prediction) or not _same_target(truth, fit.labels):
        return None
    state = "scaled" if step.name == "scaled" else f"`{step.name}`"
    return step, f"{state} predictions with raw labels" if ours else f"raw predictions with {state} labels"


def _same_target(truth: Table, labels: Table) -> bool:
    mine, theirs = truth.columns.blended().origin, labels.columns.blended().origin
    related = truth.rows.related(labels.rows)
    if mine and theirs and mine.name is not None:
        windowed = mine.name == theirs.name and None not in (mine.version, theirs.version)
        return (mine == theirs or windowed) and (related or truth.made_of("file", "bundled"))
    return related


def _wrong_inverse(flow: Flow, call: Call) -> Problem | None:
    table = call.result.table if isinstance(call.result, Data) else None
    form = table.columns.blended().form if table else None
    predictions = table.marks(Prediction) if table else []
    fit = predictions[-1].fit if predictions else None
    if not (form and len(form) > 1 and form[-1].by.site == call.site and fit and fit.labels):
        return None
    applied, inverse = form[-2:]
    if applied not in (fit.labels.columns.blended().form or ()):
        return None
    if inverse.name == "unscaled" and applied.name == "scaled" and _is_of_the_features(call, fit, fit.labels):
        right = "the target's own scaler"
    elif inverse.name != "unscaled" and applied.name in _UNDOING:
        right = _UNDOING[applied.name]
        if {applied.name, operations.INVERSES[inverse.name]} == {"log", "log1p"} and not _skews(
            flow, inverse
        ):
            return None
    else:
        return None
    return Problem(
        call.site,
        f"`{call.site.brief}` does not undo `{applied.by.site.brief}`, so the predictions are off; "
        f"use {right}",
        story(
            fit.features.rows,
            (applied.by, "the target is transformed here"),
            (fit, "the model learns that scale"),
            (call, "this is another transform's inverse"),
        ),
    )


def _is_of_the_features(call: Call, fit: Fit, labels: Table) -> bool:
    """A second scaler that was fitted on the target alone is as good as the first."""
    mine = [mark for mark in fit.features.marks(Learned) if mark.estimator is call.receiver]
    return bool(mine) and not any(mark in labels.columns.marks for mark in mine)


def _skews(flow: Flow, inverse: Transform) -> bool:
    """Mixing up `log` and `log1p` is off by one unit, which is worth an error only if it enters a score."""
    sides = ((score.predicted, score.truth) for score in flow.all(Score))
    return any(
        ours and theirs and inverse in (_form(ours) or ()) and _form(theirs) == () for ours, theirs in sides
    )
