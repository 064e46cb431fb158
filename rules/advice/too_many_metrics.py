from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import Call, Choice, Flow, Problem, Rule, Score, metrics, story

_SCALAR = metrics.METRICS - metrics.TABLES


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
        One metric decides and the others are only diagnostics.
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
        if any("scoring" in call.kwargs for call in flow.all(Call)) or flow.all(Choice):
            return  # The code has decided which metric counts.
        given: dict[Hashable, dict[str, Score]] = {}
        for score in flow.all(Score):
            if score.metric in _SCALAR and len(score.predictions) == 1:
                [prediction] = score.predictions
                scores = given.setdefault((prediction.fit or prediction.model, prediction.features.rows), {})
                if all(map(score.can_meet, scores.values())):
                    scores.setdefault(score.metric.removeprefix("root_"), score)
        # Every model of a program tends to get the same list, which is one habit.
        for scores in given.values():
            if len(scores) >= self.option["metrics"]:
                *others, last = scores.values()
                yield Problem(
                    last.site,
                    f"one model's predictions get {len(scores)} metrics "
                    f"({', '.join(f'`{each.metric}`' for each in scores.values())}), so almost any change "
                    "improves one of them; decide on the one that counts",
                    story(last.predictions[0].features.rows, *[(each, "another metric") for each in others]),
                )
                return
