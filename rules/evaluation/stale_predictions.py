from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Basis,
    Const,
    Escaped,
    Fit,
    Flow,
    Guess,
    Prediction,
    Problem,
    Rule,
    Score,
    contents,
    handed_in,
    marks_in,
    metrics,
    story,
    trained_models,
    triggers,
)


class StalePredictions(Rule):
    name = "stale-predictions"
    code = "MLM506"
    level = "warning"
    summary = "After a new model is trained, the old model's score is taken again, and the new one's never."
    why = """
        A block was copied for the next model, and one name in it was not changed. The figure that is shown
        for the new model is the old one's, so the two seem equally good.
    """
    repair = """
        Predict with the new model and score that. One function that takes the model leaves no name to forget.
    """
    ignore_when = """
        The old score is repeated on purpose, and the new model is judged somewhere else.
    """
    wrong = """
        from sklearn import datasets, ensemble, metrics, model_selection, naive_bayes

        X, y = datasets.load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)
        guess = naive_bayes.GaussianNB().fit(X_train, y_train).predict(X_test)
        print("Bayes", metrics.accuracy_score(y_test, guess))
        forest = ensemble.RandomForestClassifier().fit(X_train, y_train)
        print("forest", metrics.accuracy_score(y_test, guess))
    """
    right = wrong.replace(
        '"forest", metrics.accuracy_score(y_test, guess)', '"forest", forest.score(X_test, y_test)'
    )
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        taken: dict[Hashable, list[Score]] = {}
        for score in flow.all(Score):
            if score.by != "code" or len(score.predictions) != 1 or not (old := score.predictions[0].fit):
                continue
            rows = score.predictions[0].features.rows
            earlier = taken.setdefault(_what_is_measured(score), [])
            new = _newest_before(flow, score) if earlier else None
            first = next(
                (each for each in earlier if new and each.time < new.time and each.can_meet(score)), None
            )
            earlier.append(score)
            if new and first and _is_a_rival(new, old, score) and not _may_be_scored(flow, new):
                site = handed_in(score, rows, new)
                yield Problem(
                    site,
                    f"`{site.brief}` scores the earlier `{old.model.label}` again, and the "
                    f"`{new.model.label}` that was trained since is never scored; score its predictions",
                    story(
                        rows,
                        (first, "this score is taken here"),
                        (new, "a new model is trained here"),
                        (score, "and the same score is taken again"),
                    ),
                    cause=new.site,
                    basis=_doubts_about_search(flow, new),
                    moved_from=score.site,
                )


def _what_is_measured(score: Score) -> Hashable:
    [prediction] = score.predictions
    given = score.call.kwargs if score.call else {}
    settings = frozenset((name, each.value) for name, each in given.items() if isinstance(each, Const))
    features = prediction.features
    metric = metrics.OWN.get(prediction.model.task, "score") if score.metric == "score" else score.metric
    return metric, settings, prediction.fit, prediction.output, features.rows, features.columns.marks


def _newest_before(flow: Flow, score: Score) -> Fit | None:
    """The last fit that every path to the score has made."""
    fits = (fit for fit in reversed(trained_models(flow)) if fit.time < score.time)
    return next((fit for fit in fits if not fit.branched_since(score)), None)


def _is_a_rival(new: Fit, old: Fit, score: Score) -> bool:
    """It learns the same target, and is no final fit on the scored rows too."""
    if new.is_step and not set(new.at.loops).isdisjoint(score.at.loops):
        return False  # The two networks are trained side by side.
    rows, targets = (
        new.features.rows,
        [fit.labels and fit.labels.columns.blended().inputs for fit in (new, old)],
    )
    held_out = rows.same(old.features.rows) or not rows.reaches(score.predictions[0].features.rows)
    return targets[0] == targets[1] and rows.related(old.features.rows) and held_out


def _doubts_about_search(flow: Flow, new: Fit) -> Basis:
    """A search scores its model on folds, and the code may be content with those figures."""
    searched = any(score.by == "folds" and score.site == new.site for score in flow.all(Score))
    return (Guess(new.site, "the search's own scores are not the ones to be compared"),) if searched else ()


def _may_be_scored(flow: Flow, new: Fit) -> bool:
    """Also by cross-validation, by a score whose predictions were lost, or in code that was not followed."""
    for score in flow.all(Score):
        if score.time > new.time and score.by != "training":
            folded = score.by == "folds" and any(
                each.model.root is new.model.root for each in score.predictions
            )
            if folded or not score.predictions or any(each.fit is new for each in score.predictions):
                return True
    lost = [value for each in flow.all(Escaped) if each.time > new.time for value in each.values]
    predicted = any(isinstance(mark, Prediction) and mark.fit is new for mark in marks_in(*lost))
    return predicted or any(part is new.model for value in lost for part in contents(value))
