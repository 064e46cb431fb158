from collections.abc import Iterator

from mlmistakes_lint.api import (
    Alternative,
    Cut,
    Flow,
    Interval,
    Named,
    Part,
    Problem,
    Rows,
    Rule,
    is_test_side,
    scores_of,
    story,
    triggers,
)


class TrainTestOverlap(Rule):
    name = "train-test-overlap"
    code = "MLM107"
    level = "error"
    summary = "A model is scored on held-out rows that it was fitted on."
    why = """
        The score mixes memory with skill, and a flexible model looks nearly perfect. It happens when the
        model is fitted on the whole table, when slices overlap, and when the sides of two different
        splits are mixed.
    """
    repair = """
        Fit on the training side of the very split whose test side is scored. Refit on all rows only after
        scoring.
    """
    ignore_when = """
        The score is shown as a check of a final refit, and is not taken for an estimate.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(RandomForestClassifier().fit(X, y).score(X_test, y_test))
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        reported = set()
        for prediction, scores in scores_of(flow).items():
            fit, held = prediction.fit, prediction.features
            if fit is None or fit.labels is None or prediction.trains or not fit.can_meet(prediction):
                continue
            if (
                fit.site in reported
                or held.marks(Alternative)
                or fit.features.marks(Alternative)
                or scores[0].metric == "unknown"
            ):
                continue
            cuts = (_shared(trained, tested) for trained in fit.features.rows for tested in held.rows)
            splits = (cut.split for cut in cuts if cut)
            if meant := next(splits, None) or _stacked_test_file(flow, fit.features.rows, held.rows):
                reported.add(fit.site)
                score = scores[0]
                yield Problem(
                    score.site,
                    f"`{score.site.brief}` scores rows that `{fit.site.brief}` trained on, so it measures "
                    "memory rather than skill; fit on the training side of this split only",
                    story(
                        held.rows,
                        (meant, "these rows are meant to be held out"),
                        (fit, "but the model trains on them"),
                        (score, "and is scored on them"),
                    ),
                )


def _shared(trained: Part, tested: Part) -> Cut | None:
    """The cut that was meant to hold rows out, if the training rows certainly include some of them."""
    if trained.disjoint(tested):
        return None
    mine = [cut for cut in trained.cuts if not cut.incidental and cut not in tested.cuts]
    theirs = [cut for cut in tested.cuts if not cut.incidental and cut not in trained.cuts]
    cut = next((each for each in theirs if is_test_side(each) or _is_sample(each)), None)
    if cut is None or any(
        cut.incidental and cut.split.method == "item" for cut in trained.cuts if cut not in tested.cuts
    ):
        return None
    return cut if all(_crosses(other, cut) for other in mine) and theirs[0].split.method != "mask" else None


def _crosses(first: Cut, second: Cut) -> bool:
    """Whether two different cuts are sure to share rows."""
    if isinstance(first.side, Interval) and isinstance(second.side, Interval):
        return first.key == second.key and first.side.overlaps(second.side)
    a, b = first.split, second.split
    if a.method == b.method == "sample":
        return first.side == second.side == 0
    drawn_apart = a.seed is None or b.seed is None or (a.seed != b.seed and "unknown" not in (a.seed, b.seed))
    return (
        a.method in ("holdout", "fold")
        and b.method in ("holdout", "fold")
        and a.random
        and b.random
        and drawn_apart
    )


def _is_sample(cut: Cut) -> bool:
    return cut.split.method == "sample" and cut.side == 0 and (cut.split.share or 1) < 0.5


def _stacked_test_file(flow: Flow, trained: Rows, tested: Rows) -> Named | None:
    """The training rows are a test file stacked on other rows."""
    if len(trained.datasets) < 2 or len(tested.datasets) > 1 or not trained.covers(tested):
        return None
    named = (each for each in flow.all(Named) if each.role == "test" and each.table.rows == tested)
    return next(named, None) if tested.datasets[0].role == "test" else None
