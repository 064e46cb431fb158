from collections.abc import Iterator

from mlmistakes_lint.api import (
    Const,
    Estimator,
    Fit,
    Flow,
    Problem,
    Rule,
    Score,
    Search,
    metrics,
    searches,
    story,
)

_PROPER = ("log_loss", "brier", "brier_score_loss")
"""Tuning on these is sound whatever is reported."""
_VARIANTS = ("_macro", "_weighted", "_samples", "_ovr", "_ovo", "_score")


class MetricMismatch(Rule):
    name = "metric-mismatch"
    code = "MLM908"
    level = "note"
    summary = "A search optimises one metric, and only another is reported."
    why = """
        The settings that are best for accuracy are seldom best for recall or for the area under the curve.
        A search that is not told otherwise optimises accuracy or R², whatever the project is judged by.
    """
    repair = """
        Decide which metric matters, pass it as `scoring`, and report that one.
    """
    ignore_when = """
        The search's metric is a smoother stand-in for the reported one, chosen on purpose.
    """
    wrong = """
        from sklearn.datasets import load_breast_cancer
        from sklearn.metrics import recall_score
        from sklearn.model_selection import GridSearchCV, train_test_split
        from sklearn.tree import DecisionTreeClassifier

        X_train, X_test, y_train, y_test = train_test_split(*load_breast_cancer(return_X_y=True))
        search = GridSearchCV(DecisionTreeClassifier(), {"max_depth": [2, 4, 8]}).fit(X_train, y_train)
        print(recall_score(y_test, search.predict(X_test)))
    """
    right = """
        from sklearn.datasets import load_breast_cancer
        from sklearn.metrics import recall_score
        from sklearn.model_selection import GridSearchCV, train_test_split
        from sklearn.tree import DecisionTreeClassifier

        X_train, X_test, y_train, y_test = train_test_split(*load_breast_cancer(return_X_y=True))
        search = GridSearchCV(DecisionTreeClassifier(), {"max_depth": [2, 4, 8]}, scoring="recall")
        print(recall_score(y_test, search.fit(X_train, y_train).predict(X_test)))
    """
    triggers = ("SearchCV",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        for search in searches(flow):
            fits = [fit for fit in flow.all(Fit) if fit.call and fit.call.receiver is search.searcher]
            optimised = _optimised(flow, search, fits[-1]) if search.searcher and fits else None
            if optimised is None or optimised in _PROPER:
                continue
            winner = fits[-1].model
            scores = [
                score
                for score in flow.all(Score)
                if score.by == "code"
                and score.time > fits[-1].time
                and (
                    not score.predictions or any(each.model.name == winner.name for each in score.predictions)
                )
            ]
            own = [score for score in scores if any(each.model is winner for each in score.predictions)]
            if own and all(_differs(_metric(score), optimised) for score in scores):
                default = "" if search.scoring else ", its default"
                yield Problem(
                    search.site,
                    f"`{search.site.brief}` optimises {optimised}{default}, but its winner is judged by "
                    f"`{_metric(own[0])}`, for which other settings may be better; pass that metric "
                    "as `scoring`",
                    story(
                        fits[-1].features.rows,
                        (search, f"optimises {optimised}"),
                        (own[0], "reports another metric"),
                    ),
                )


def _plain(metric: str) -> str:
    metric = metric.removeprefix("neg_")
    for variant in _VARIANTS:
        metric = metric.removesuffix(variant)
    return metric


def _optimised(flow: Flow, search: Search, fit: Fit) -> str | None:
    scoring = search.scoring
    if scoring is None:
        own = search.call.complete and not search.call.args[2:] and search.estimator is not search.searcher
        return _plain(metrics.OWN[fit.model.task]) if own and fit.model.task in metrics.OWN else None
    for scorer in flow.calls("sklearn.make_scorer"):
        metric = getattr(scorer.arg(0, "score_func"), "name", "")
        if scorer.result is scoring and metric.startswith("sklearn."):
            return _plain(metric.rpartition(".")[2])
    return _plain(scoring.value) if isinstance(scoring, Const) and isinstance(scoring.value, str) else None


def _metric(score: Score) -> str:
    """A model's `score` is its own metric; a search's is the one that it optimised."""
    scorer = score.call.receiver if score.call and score.metric == "score" else None
    if isinstance(scorer, Estimator) and scorer.role != "search" and score.predictions:
        return metrics.OWN.get(score.predictions[0].model.task, score.metric)
    return score.metric


def _differs(reported: str, optimised: str) -> bool:
    """A table of results, or a metric that the walk cannot name, may hold the optimised one."""
    name = _plain(reported)
    if reported not in metrics.METRICS or (reported in metrics.TABLES and name not in metrics.ALIKE):
        return False
    return metrics.ALIKE.get(name, name) != metrics.ALIKE.get(optimised, optimised)
