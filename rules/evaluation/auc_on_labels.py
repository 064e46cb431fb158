from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Const,
    Edited,
    Estimator,
    Event,
    Flow,
    Guess,
    Prediction,
    Problem,
    Rule,
    Score,
    Table,
    Thing,
    Value,
    called_from,
    metrics,
    story,
)

from .._repairs.probabilities import pass_probabilities


class AucOnLabels(Rule):
    name = "auc-on-labels"
    code = "MLM503"
    level = "warning"
    summary = "A ranking or probability metric gets hard labels."
    why = """
        ROC AUC, average precision and log loss judge how well a model ranks its cases and how sure it is.
        Hard labels hold neither. The curve collapses to one point, the "AUC" is just the balanced accuracy,
        usually well below the real one, and models are compared at an arbitrary threshold.
    """
    repair = """
        Pass `predict_proba(X)[:, 1]`, or `decision_function(X)` if the model has no probabilities.
    """
    ignore_when = """
        One operating point is drawn on purpose, beside the curve.
    """
    wrong = """
        from sklearn.datasets import load_breast_cancer
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.metrics import roc_auc_score
        from sklearn.model_selection import train_test_split

        X, y = load_breast_cancer(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        model = RandomForestClassifier().fit(X_train, y_train)
        print(roc_auc_score(y_test, model.predict(X_test)))
    """
    right = wrong.replace("predict(X_test)", "predict_proba(X_test)[:, 1]")
    triggers = metrics.RANKING_TRIGGERS

    def check(self, flow: Flow) -> Iterator[Problem]:
        yield from _scorers_of_labels(flow)
        for score in flow.all(Score):
            call, predicted, spec = score.call, score.predicted, score.spec
            if not (call and predicted and spec and spec.needs == "scores"):
                continue
            given = call.arg_site(spec.prediction.position, *spec.prediction.keywords)
            source = _made_hard(predicted) or (_counted_as_labels(flow, score) if score.predictions else None)
            if source is None:
                continue
            own = isinstance(source, Prediction)
            repair = "`predict_proba` or `decision_function`" if own else "the scores before the threshold"
            yield Problem(
                score.site,
                f"`{score.metric}` gets predicted classes{f' in `{given.brief}`' if given else ''}, "
                f"so it judges one threshold instead of the model's scores; pass it {repair}",
                story(
                    predicted.rows,
                    (source, "classes are predicted here, not probabilities"),
                    called_from(score),
                    (score, "this metric needs probabilities or scores"),
                ),
                basis=_takes_this_branch(score, source),
                fix=pass_probabilities(flow, score.site, given)
                if given and [source] == score.predictions
                else None,
            )


def _scorers_of_labels(flow: Flow) -> Iterator[Problem]:
    """Unless it is told what to ask for, a scorer hands its metric the result of `predict`."""
    for made in flow.calls("sklearn.make_scorer"):
        needs = made.result.param("needs") if isinstance(made.result, Thing) else None
        ranks = isinstance(needs, Const) and needs.value == "scores"
        asks = (made.constant(None, each) for each in ("needs_proba", "needs_threshold", "response_method"))
        if not ranks or any(each not in (None, False, "predict") for each in asks):
            continue
        for score in flow.all(Score):
            classes = [each for each in score.predictions if each.output == "labels"]
            if score.by == "folds" and classes and made.result in _scorers(score):
                yield Problem(
                    made.site,
                    f"`{made.site.brief}` hands its metric predicted classes, so it judges one threshold "
                    'instead of the model\'s scores; add `response_method="predict_proba"`',
                    story(
                        classes[0].features.rows,
                        (made, "this scorer calls `predict`"),
                        (score, "and scores a classifier here"),
                    ),
                )


def _scorers(score: Score) -> list[Value]:
    """What cross-validation, or the search that runs it, was given to score with."""
    call = score.call
    search = call.receiver if call else None
    given = search.param("scoring") if isinstance(search, Estimator) else call and call.arg(None, "scoring")
    return [given, *given.parts()] if given else []


def _takes_this_branch(score: Score, source: Event) -> Basis:
    """A shared evaluator that has a branch for each metric is mostly given what suits the one in use."""
    chosen = source.site.path != score.site.path and not set(score.at.when) <= set(source.at.when)
    return (Guess(score.site, "this metric is the one that is chosen for them", "low"),) if chosen else ()


def _made_hard(predicted: Table) -> Event | None:
    form = predicted.columns.blended().form
    return form[-1].by if form and form[-1].name == "labels" else None


def _counted_as_labels(flow: Flow, score: Score) -> Prediction | None:
    """Predictions are hard labels if they, or those of the same method, also go unchanged to a metric that
    takes nothing else."""
    value = score.call.arg(1, *metrics.PREDICTION_KEYWORDS) if score.call else None
    prediction = score.predictions[-1]
    for other in flow.all(Score) if prediction.output in ("unknown", "labels") else ():
        given = other.call.arg(1, "y_pred") if other.call else None
        methods = {_method_behind(one, given) for one in other.predictions if one.model is prediction.model}
        same = given is value or _method_behind(prediction, value) in methods - {""}
        edits = (each for each in flow.all(Edited) if each.owner is given and each.time < other.time)
        cut = (given is not value or score.time < each.time for each in edits)
        if same and other.metric in metrics.OF_LABELS and other.can_meet(score) and not any(cut):
            return prediction
    return None


def _method_behind(prediction: Prediction, value: Value | None) -> str:
    """The method whose very result the value is, if it was given nothing but the features."""
    call = prediction.call
    return call.name if call and call.result is value and len(call.arguments) == 1 else ""
