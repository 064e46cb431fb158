from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Call,
    Data,
    Escaped,
    Estimator,
    Fit,
    Flow,
    Guess,
    Problem,
    Rule,
    Score,
    contents,
    handed_in,
    is_handed_back,
    is_on_training_rows,
    judged_elsewhere,
    looks_held_out,
    marks_in,
    presented_as_held_out,
    purposes,
    scores_of,
    seem_apart,
    showings,
    story,
    triggers,
    uses,
)


class ScoredOnTrain(Rule):
    name = "scored-on-train"
    code = "MLM501"
    level = "warning"
    summary = "A supervised model's only score is on its training rows."
    why = """
        A training score shows how well the model memorised. A deep tree reaches 1.0 on pure noise, and
        ranking models by it picks the one that overfits most.
    """
    repair = """
        Score on held-out rows, or cross-validate. A training score beside those is useful.
    """
    ignore_when = """
        The fit only describes the data at hand, and nothing will be predicted with it.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.metrics import accuracy_score

        X, y = load_wine(return_X_y=True)
        model = RandomForestClassifier().fit(X, y)
        print(accuracy_score(y, model.predict(X)))
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.metrics import accuracy_score
        from sklearn.model_selection import train_test_split

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        model = RandomForestClassifier().fit(X_train, y_train)
        print(accuracy_score(y_test, model.predict(X_test)))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        on_train: dict[Fit, list[Score]] = {}
        maybe_judged = _models_handed_on(flow)
        # Errors that weigh the rows of another fit are no score.
        weights = marks_in(*filter(None, (call.kwargs.get("sample_weight") for call in flow.calls(".fit"))))
        for prediction, scores in scores_of(flow).items():
            fit = prediction.fit
            is_plain = prediction not in weights and prediction not in presented_as_held_out(flow)
            if fit and is_plain and is_on_training_rows(prediction, fit, scores[0]):
                on_train.setdefault(fit, []).extend(each for each in scores if _is_a_verdict(flow, each, fit))
            else:
                maybe_judged.add(prediction.model.name)
        for fit, scores in on_train.items():
            model, rows = fit.model, fit.features.rows
            if (
                scores
                and model.name not in maybe_judged
                and _is_a_predictor(fit)
                and not _may_be_scored(flow, fit)
            ):
                score = scores[0]
                site = handed_in(score, rows, fit)
                yield Problem(
                    site,
                    f"`{site.brief}` is the only score of this `{model.label}`, and it is on the training "
                    "rows, so it shows memory rather than skill; score held-out rows, or cross-validate",
                    story(rows, (fit, "the model is trained here"), (score, "and scored on the same rows")),
                    cause=model.root,
                    basis=judged_elsewhere(flow, score) + _doubt_of_a_curve(flow, fit, score),
                    moved_from=score.site,
                )


def _is_a_verdict(flow: Flow, score: Score, fit: Fit) -> bool:
    """The code asks for it and shows it, and it is not the progress of a training that goes on."""
    epochs = [loop for loop in fit.at.loops if fit.is_step and loop.born > fit.model.born]
    asked = score.by == "code" and score.metric != "unknown"
    shown = score in showings(flow) or is_handed_back(flow, score)
    return asked and shown and not any(loop in score.at.loops for loop in epochs)


def _doubt_of_a_curve(flow: Flow, fit: Fit, score: Score) -> Basis:
    """Residuals that are worked out by hand mostly describe the rows, or go into a formula. So do the slope
    and the error of a line that a function returns for rows of any kind."""
    residuals = (
        score.metric == "by hand" and "network" not in fit.model.traits and fit.model.task != "classifier"
    )
    line = uses.is_read(flow, fit.model, "coef_") and bool(fit.at.callers) and fit.features.made_of("opaque")
    return (Guess(fit.site, "this model is fitted in order to predict", "low"),) if residuals or line else ()


def _models_handed_on(flow: Flow) -> set[str]:
    """The kinds of model that go to code which the walk did not follow, and which may score them."""
    return {
        value.name
        for event in flow.all(Escaped)
        if event.name == "return" or len(event.values) > 1
        for part in event.values
        for value in contents(part)
        if isinstance(value, Estimator)
    }


def _is_a_predictor(fit: Fit) -> bool:
    """A supervised model of real training rows, with no estimate of its own skill."""
    model, features = fit.model, fit.features
    if fit.labels is None or model.made is None or model.task == "unsupervised" or "baseline" in model.traits:
        return False
    if model.label.endswith("CV") or model.param("oob_score") is not None:
        return False
    return not (looks_held_out(features.rows) or features.made_of("made"))


def _may_be_scored(flow: Flow, fit: Fit) -> bool:
    """Held-out rows are measured with no prediction in sight: by a model's weights, or by its address."""
    rows, traced = fit.features.rows, {each.site for each in flow.all(Score) if each.predictions}
    untraced = [each.truth for each in flow.all(Score) if not each.predictions and each.time > fit.time]
    for call in flow.all(Call):
        if call.time > fit.time and call.site not in traced and purposes.is_called_a_measure(call.site):
            untraced += [each.table for each in call.arguments if isinstance(each, Data)]
    return any(table and table.rows.related(rows) and seem_apart(table.rows, rows) for table in untraced)
