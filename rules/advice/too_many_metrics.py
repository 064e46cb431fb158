from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import Call, Choice, Flow, Problem, Rule, Score, metrics, story


class TooManyMetrics(Rule):
    name = "too-many-metrics"
    code = "MLM907"
    level = "note"
    summary = "One model's predictions get many different metrics."
    why = """
        Metrics disagree about which model is better. With many in view, any change improves one of them,
        and it is tempting to report whichever rose. Accuracy, precision, recall and F-scores count as one.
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
        print(metrics.accuracy_score(y_test, guess), metrics.jaccard_score(y_test, guess))
        print(metrics.matthews_corrcoef(y_test, guess), metrics.cohen_kappa_score(y_test, guess))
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
        if flow.all(Choice) or any("scoring" in call.kwargs for call in flow.all(Call)):
            return  # One metric decides.
        given: dict[Hashable, dict[str, Score]] = {}
        for score in flow.all(Score):
            # A model that was trained elsewhere was also chosen there.
            if score.spec and score.spec.scalar and len(score.predictions) == 1 and score.predictions[0].fit:
                [prediction] = score.predictions
                scores = given.setdefault((prediction.fit, prediction.features.rows), {})
                if all(map(score.can_meet, scores.values())):
                    scores.setdefault(metrics.COUNTED_AS.get(score.metric, score.metric), score)
        for scores in given.values():
            if len(scores) >= self.option["metrics"]:
                *others, last = scores.values()
                yield Problem(
                    last.site,
                    f"one model's predictions get {len(scores)} metrics "
                    f"({', '.join(f'`{each.metric}`' for each in scores.values())}), so almost any change "
                    "improves one of them; decide on the one that counts",
                    story(last.predictions[0].features.rows, *[(each, "another metric") for each in others]),
                    cause=flow,  # Every model of a program tends to get the same list, which is one habit.
                    witnesses=[last],
                )
