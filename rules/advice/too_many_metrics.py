import re
from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Call,
    Choice,
    Flow,
    Problem,
    Rule,
    Score,
    contents,
    metrics,
    naming,
    story,
    text_of,
)

from .._shared.series import is_lesson

_SCALAR = metrics.METRICS - metrics.TABLES
_SAME = {
    "root_mean_squared_error": "mean_squared_error",
    "root_mean_squared_log_error": "mean_squared_log_error",
    "explained_variance_score": "r2_score",
    "brier_score_loss": "log_loss",
}
"""Metrics that answer the same question."""
_CUSTOMARY = frozenset(("accuracy_score", "precision_score", "recall_score", "f1_score", "roc_auc_score"))
_BREAKDOWNS = ("sklearn.confusion_matrix", "sklearn.classification_report")
_METRIC_WORDS = frozenset("accuracy precision recall f auc r mse rmse mae error".split())
"""`F1` and `R2` are the words `f` and `r`."""
_SORT_KEY = re.compile(r"""key=lambda .*\[["'](.+?)["']\]""")


class TooManyMetrics(Rule):
    name = "too-many-metrics"
    code = "MLM907"
    level = "note"
    summary = "One model's predictions get many different metrics."
    why = """
        Metrics disagree about which model is better. With many in view, any change improves one of them,
        and it is tempting to report whichever rose.
    """
    repair = """
        Decide beforehand on the one metric that matches the cost of an error, and choose by that.
    """
    ignore_when = """
        One metric decides and the others are only diagnostics. The chapters of a course, such as
        `ch04.ipynb`, are not reported.
    """
    wrong = """
        from sklearn import datasets, metrics, model_selection, tree

        X, y = datasets.load_breast_cancer(return_X_y=True)
        X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)
        guess = tree.DecisionTreeClassifier().fit(X_train, y_train).predict(X_test)
        print(metrics.accuracy_score(y_test, guess), metrics.recall_score(y_test, guess))
        print(metrics.f1_score(y_test, guess), metrics.cohen_kappa_score(y_test, guess))
    """
    right = """
        from sklearn import datasets, metrics, model_selection, tree

        X, y = datasets.load_breast_cancer(return_X_y=True)
        X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)
        guess = tree.DecisionTreeClassifier().fit(X_train, y_train).predict(X_test)
        print(metrics.f1_score(y_test, guess))
    """
    triggers = ("metrics",)
    options = {"metrics": 4}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        if is_lesson(flow) or _has_decided(flow):
            return
        given: dict[Hashable, dict[str, Score]] = {}
        for score in flow.all(Score):
            # A model that was trained elsewhere was also chosen there.
            if score.metric in _SCALAR and len(score.predictions) == 1 and score.predictions[0].fit:
                [prediction] = score.predictions
                scores = given.setdefault((prediction.fit, prediction.features.rows), {})
                if all(map(score.can_meet, scores.values())):
                    scores.setdefault(_SAME.get(score.metric, score.metric), score)
        # Every model of a program tends to get the same list, which is one habit.
        for scores in given.values():
            if len(scores) >= self.option["metrics"] and not _is_a_report(flow, scores):
                *others, last = scores.values()
                yield Problem(
                    last.site,
                    f"one model's predictions get {len(scores)} metrics "
                    f"({', '.join(f'`{each.metric}`' for each in scores.values())}), so almost any change "
                    "improves one of them; decide on the one that counts",
                    story(last.predictions[0].features.rows, *[(each, "another metric") for each in others]),
                )
                return


def _has_decided(flow: Flow) -> bool:
    """The code chooses by a score, gives a search its metric, or ranks the results by one."""
    if flow.all(Choice) or any("scoring" in call.kwargs for call in flow.all(Call)):
        return True
    keys = _SORT_KEY.findall(flow.source.code)
    for call in flow.calls(".sort_values", ".nlargest", ".nsmallest"):
        keys += [text_of(part) for value in call.arguments for part in contents(value)]
    return any(not _METRIC_WORDS.isdisjoint(naming.words(key)) for key in keys)


def _is_a_report(flow: Flow, scores: dict[str, Score]) -> bool:
    """The customary figures of a model with no rival, beside its confusion matrix or from a helper."""
    first = next(iter(scores.values()))
    fit, rows = first.predictions[0].fit, first.predictions[0].features.rows
    rivalled = any(
        each.fit is not fit and each.features.rows.same(rows)
        for score in flow.all(Score)
        for each in score.predictions
    )
    in_helper = fit is not None and any(caller not in fit.at.callers for caller in first.at.callers)
    return _CUSTOMARY.issuperset(scores) and not rivalled and (in_helper or bool(flow.calls(*_BREAKDOWNS)))
