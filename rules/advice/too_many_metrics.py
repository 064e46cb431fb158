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

from .series import is_lesson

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
_METRIC_WORDS = frozenset("accuracy precision recall f auc r mse rmse mae".split())
"""`F1` and `R2` are the words `f` and `r`."""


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
        if is_lesson(flow) or flow.all(Choice) or any(map(_names_the_decider, flow.all(Call))):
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
            # With no rival to prefer, the customary figures only read out the table beside them.
            read_out = _CUSTOMARY.issuperset(scores) and flow.calls(*_BREAKDOWNS) and _is_alone(flow)
            if len(scores) >= self.option["metrics"] and not read_out:
                *others, last = scores.values()
                yield Problem(
                    last.site,
                    f"one model's predictions get {len(scores)} metrics "
                    f"({', '.join(f'`{each.metric}`' for each in scores.values())}), so almost any change "
                    "improves one of them; decide on the one that counts",
                    story(last.predictions[0].features.rows, *[(each, "another metric") for each in others]),
                )
                return


def _names_the_decider(call: Call) -> bool:
    """A search or cross-validation is given its metric, or a table of results is ranked by one."""
    if call.name in (".sort_values", ".nlargest", ".nsmallest"):
        keys = [part for value in (*call.args, *call.kwargs.values()) for part in contents(value)]
        return any(not _METRIC_WORDS.isdisjoint(naming.words(text_of(key))) for key in keys)
    return "scoring" in call.kwargs


def _is_alone(flow: Flow) -> bool:
    return len({each.fit for score in flow.all(Score) for each in score.predictions}) == 1
