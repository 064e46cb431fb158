from collections.abc import Iterator

from mlmistakes_lint.api import (
    Call,
    Const,
    Fix,
    Flow,
    Prediction,
    Problem,
    Rule,
    Score,
    Site,
    Table,
    called_from,
    contents,
    marks_in,
    naming,
    story,
)

from .._repairs.syntax import attribute_of, name_of, root_of
from .._shared.placement import is_a_trial

_PREDICTED = frozenset("pred preds predict predicted prediction predictions ypred yhat hat".split())
_TRUE = frozenset("true truth ytrue ytest actual actuals test label labels target targets y gt".split())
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
    triggers = ("sklearn", "imblearn", "_score(", "confusion_matrix(", "classification_report(")

    def check(self, flow: Flow) -> Iterator[Problem]:
        for score in flow.all(Score):
            call, truth, predicted, spec = score.call, score.truth, score.predicted, score.spec
            if not (call and truth and predicted and spec and _is_asymmetric(score, call)):
                continue
            first, second = (call.arg_site(at.position, *at.keywords) for at in (spec.truth, spec.prediction))
            if predicted.marks(Prediction) or not (first and second):
                continue
            if not _are_swapped(truth, predicted, first, second) or _is_transposed(call) or is_a_trial(call):
                continue
            if score.metric == "confusion_matrix" and _rows_are_labelled_predicted(flow, score):
                continue
            # A helper whose own names are in order was given its arguments the wrong way round.
            misled = call.at.callers and _says(second) == "predicted"
            swap = Fix("Swap the arguments", (first.replace(second.text), second.replace(first.text)))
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
                fix=None if misled else swap,
            )


def _is_asymmetric(score: Score, call: Call) -> bool:
    metric, average = score.metric, call.constant(None, "average")
    if metric in ("f1_score", "jaccard_score"):
        return bool(average == "weighted")
    if metric in ("precision_score", "recall_score") and average == "micro":
        return False
    return bool(score.spec and not score.spec.symmetric)


def _says(site: Site) -> str | None:
    """What the name that an argument starts with calls it."""
    found = set(naming.words(name_of(root_of(site))))
    return "predicted" if found & _PREDICTED else "true" if found & _TRUE else None


def _are_swapped(truth: Table, predicted: Table, first: Site, second: Site) -> bool:
    """Names count only for what the flow knows nothing about."""
    if truth.marks(Prediction):
        if (
            predicted.made_of("file", "bundled")
            and not predicted.rows.doubts()
            and predicted.rows.related(truth.rows)
        ):
            return _says(first) != "true" or predicted.columns.blended().form is not None
        return _says(first) != "true" and _says(second) == "true"
    return truth.made_of("opaque") and _says(first) == "predicted" and _says(second) == "true"


def _is_transposed(call: Call) -> bool:
    """`confusion_matrix(predicted, y).T` is the right way round."""
    return attribute_of(call.site.parent) in ("T", "transpose")


def _rows_are_labelled_predicted(flow: Flow, score: Score) -> bool:
    """The next table or plot says that the rows of the matrix are the predictions."""
    for call in flow.calls("pandas.DataFrame", "matplotlib.ylabel", ".set_ylabel"):
        if call.time > score.time and (call.name != "pandas.DataFrame" or score in marks_in(*call.args)):
            labels = call.arg(1, "index") if call.name == "pandas.DataFrame" else call.arg(0)
            texts = [part.value for part in contents(labels) if isinstance(part, Const)] if labels else []
            return any(_PREDICTED.intersection(naming.words(text)) for text in texts)
    return False
