from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Edited,
    Event,
    Flow,
    Guess,
    Prediction,
    Problem,
    Rule,
    Score,
    Table,
    called_from,
    metrics,
    scores_of,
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
        for score in flow.all(Score):
            call, predicted, spec = score.call, score.predicted, score.spec
            if not (call and predicted and spec and spec.needs == "scores" and score.predictions):
                continue
            given = call.arg_site(spec.prediction.position, *spec.prediction.keywords)
            source = _made_hard(predicted) or _counted_as_labels(flow, score)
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


def _takes_this_branch(score: Score, source: Event) -> Basis:
    """A shared evaluator that has a branch for each metric is mostly given what suits the one in use."""
    chosen = source.site.path != score.site.path and not set(score.at.when) <= set(source.at.when)
    return (Guess(score.site, "this metric is the one that is chosen for them", "low"),) if chosen else ()


def _made_hard(predicted: Table) -> Event | None:
    form = predicted.columns.blended().form
    return form[-1].by if form and form[-1].name == "labels" else None


def _counted_as_labels(flow: Flow, score: Score) -> Prediction | None:
    """Predictions are hard labels if they also go, unchanged, to a metric that takes nothing else."""
    value = score.call and score.call.arg(1, *metrics.PREDICTION_KEYWORDS)
    prediction = score.predictions[-1]
    for other in scores_of(flow)[prediction] if prediction.output in ("unknown", "labels") else ():
        same = other.call and other.call.arg(1, "y_pred") is value
        cut = any(each.owner is value and score.time < each.time < other.time for each in flow.all(Edited))
        if same and not cut and other.metric in metrics.OF_LABELS and other.can_meet(score):
            return prediction
    return None
