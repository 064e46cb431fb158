from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Call,
    Flow,
    Guess,
    Prediction,
    Problem,
    Rule,
    Score,
    Served,
    Site,
    Table,
    called_from,
    contents,
    effects,
    marks_in,
    metrics,
    purposes,
    story,
    text_of,
    uses,
)

from .._repairs.metric_order import swap_arguments

_EFFECTS = {
    "confusion_matrix": "the matrix is transposed",
    "classification_report": "precision and recall trade places",
    "precision_recall_fscore_support": "precision and recall trade places",
    "precision_score": "it gives the recall",
    "recall_score": "it gives the precision",
}


class SwappedMetricArguments(Rule):
    name = "swapped-metric-arguments"
    code = "MLM502"
    level = "error"
    summary = "Predictions are given as the truth to a metric that is not symmetric."
    why = """
        scikit-learn's metrics take the truth first. The other way round, precision and recall trade places,
        a confusion matrix is transposed, and R² is measured against the spread of the predictions. Accuracy
        and the mean errors are the same both ways, and are not reported.
    """
    repair = """
        Pass the labels first and the predictions second, or name them: `y_true=`, `y_pred=`.
    """
    ignore_when = """
        A confusion matrix is meant to have the predictions in its rows, and is labelled so.
    """
    wrong = """
        from sklearn.datasets import load_diabetes
        from sklearn.linear_model import Ridge
        from sklearn.metrics import r2_score
        from sklearn.model_selection import train_test_split

        X, y = load_diabetes(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        predicted = Ridge().fit(X_train, y_train).predict(X_test)
        print(r2_score(predicted, y_test))
    """
    right = wrong.replace("(predicted, y_test)", "(y_test, predicted)")
    triggers = (*metrics.TRIGGERS, "_score(", "confusion_matrix(", "classification_report(")

    def check(self, flow: Flow) -> Iterator[Problem]:
        for score in flow.all(Score):
            call, truth, predicted, spec = score.call, score.truth, score.predicted, score.spec
            if not (call and truth and predicted and spec and _is_asymmetric(score, call)):
                continue
            first, second = (call.arg_site(at.position, *at.keywords) for at in (spec.truth, spec.prediction))
            if predicted.marks(Prediction) or not (first and second):
                continue
            basis = _why_swapped(score, truth, predicted, first, second)
            if basis is None or (score.metric == "confusion_matrix" and _is_read_that_way(flow, score)):
                continue
            yield Problem(
                score.site,
                f"`{score.metric}` gets the predictions `{first.brief}` as the truth, so "
                f"{_EFFECTS.get(score.metric, 'the score is wrong')}; pass the labels first",
                story(
                    predicted.rows,
                    (next(iter(score.predictions), None), "the predictions are made here"),
                    called_from(score),
                    (score, "they are passed as the truth"),
                ),
                fix=swap_arguments(flow, score, first, second),
                basis=basis,
            )


def _is_asymmetric(score: Score, call: Call) -> bool:
    metric, average = score.metric, call.constant(None, "average")
    if metric in ("f1_score", "jaccard_score"):
        return bool(average == "weighted")
    if metric in ("precision_score", "recall_score") and average == "micro":
        return False
    return bool(score.spec and not score.spec.symmetric)


def _why_swapped(score: Score, truth: Table, predicted: Table, first: Site, second: Site) -> Basis | None:
    """What it rests on that predictions come first and labels second; None if nothing says so."""
    named = purposes.called_labels(second)
    if not truth.marks(Prediction):
        both = not truth.made_of("made", "bundled") and named and purposes.called_predictions(first)
        return both + named if both else None
    learned = (each.fit.labels for each in score.predictions if each.fit and each.fit.labels)
    loaded = predicted.made_of("file", "bundled") and (
        predicted.rows.related(truth.rows) or not set(predicted.marks(Served)).isdisjoint(truth.marks(Served))
    )
    known = (
        loaded or any(predicted.rows.related(each.rows) for each in learned)
    ) and not predicted.rows.doubts()
    if purposes.called_labels(first):
        return () if known and loaded and predicted.columns.blended().form is not None else None
    unclaimed = _is_a_parameter(predicted) or (
        predicted.made_of("opaque") and purposes.called_predictions(first)
    )
    if not (known or named or purposes.called_predictions(second)) and unclaimed:
        return (Guess(second, f"`{second.brief}`, which no model here has made, holds the true labels"),)
    return () if known else named or None


def _is_a_parameter(table: Table) -> bool:
    """It is just what the unknown caller of the function has passed."""
    return table.made_of("opaque") and not table.rows.cuts and table.rows[0].dataset.is_a_parameter


def _is_read_that_way(flow: Flow, score: Score) -> bool:
    """The matrix is transposed, or the next table or plot says that its rows are the predictions."""
    if uses.member_taken(score.site) in ("T", "transpose"):
        return True
    for call in flow.calls(*effects.ROW_LABELLING):
        if call.time > score.time and (call.name != "pandas.DataFrame" or score in marks_in(*call.args)):
            labels = call.arg(*effects.ROW_LABELLING[call.name])
            return bool(
                labels and any(purposes.speaks_of_predictions(text_of(part)) for part in contents(labels))
            )
    return False
