from collections.abc import Iterator

from mlmistakes_lint.api import (
    Call,
    Choice,
    Event,
    Flow,
    Holdout,
    Named,
    Number,
    Problem,
    Rows,
    Rule,
    Score,
    holdouts,
    marks_in,
    story,
    triggers,
    untouched_rows_exist,
)

_CURVES = ("roc_curve", "precision_recall_curve")
_SHOWING = ("print", "format", "info", "display", "write", "writerow", "log_metric")


class TunedOnTest(Rule):
    name = "tuned-on-test"
    code = "MLM403"
    level = "warning"
    summary = "A choice is made on the rows that give the reported score."
    why = """
        The best of many tries on one set is partly the luckiest on that set. Choosing a setting, an epoch
        or a threshold there turns the test set into training data, and nothing untouched is left to show
        by how much.
    """
    repair = """
        Choose on a validation set or by cross-validation, and score the test set once, at the end.
    """
    ignore_when = """
        The final test is run elsewhere, on rows that this code never sees.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.neighbors import KNeighborsClassifier

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        best = 0
        for k in range(1, 20):
            best = max(best, KNeighborsClassifier(k).fit(X_train, y_train).score(X_test, y_test))
        print("accuracy", best)
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import cross_val_score, train_test_split
        from sklearn.neighbors import KNeighborsClassifier

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        scores = {k: cross_val_score(KNeighborsClassifier(k), X_train, y_train).mean() for k in range(1, 20)}
        best = KNeighborsClassifier(max(scores, key=scores.get)).fit(X_train, y_train)
        print("accuracy", best.score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        held = {
            score: holdout for holdout in holdouts(flow) for score in holdout.scores if score.by != "folds"
        }
        choices = [(choice, score) for choice in flow.all(Choice) for score in choice.scores if score in held]
        reported = set()
        for choice, score in [*choices, *_sweeps(held)]:
            holdout = held[score]
            if holdout.held.rows in reported or not _chooses(choice, score, holdout):
                continue
            if untouched_rows_exist(flow, holdout) or _is_unused_threshold(flow, score):
                continue
            if _is_handed_in_for_validation(holdout.held.rows):
                continue
            if report := _report(flow, choice, score, held):
                reported.add(holdout.held.rows)
                yield _problem(choice, score, holdout, report)


def _problem(choice: Choice, score: Score, holdout: Holdout, report: Event) -> Problem:
    picks = choice.how in ("comparison", "best", "search")
    what = "the best of several tries is picked" if picks else f"{choice.how} decides"
    return Problem(
        score.site,
        f"{what} by `{score.site.brief}`, on the rows that also give the reported score, so "
        "that score is too good; choose on validation rows, and keep a test set untouched",
        story(
            holdout.held.rows,
            (score, "the held-out rows feed a choice"),
            (choice, "the choice is made here"),
            (report, "the same rows give the reported score"),
            holdout=holdout,
        ),
    )


def _chooses(choice: Choice, score: Score, holdout: Holdout) -> bool:
    """There are several tries on the same rows. Folds give each try other rows, unless it is within one."""
    if (score.metric == "unknown" and holdout.fit is None) or _is_of_a_subgroup(score, holdout):
        return False
    if choice.how in ("early stopping", "checkpoint", "search"):
        return not holdout.is_fold
    if holdout.is_fold:
        return choice.how == "comparison" and len(choice.at.loops) > _loops_that_change_rows(holdout)
    if score.metric in _CURVES:
        return choice.how == "best" and "arg" in choice.site.brief  # `argmax` picks a threshold.
    split = holdout.split
    if choice.how == "comparison" and split and split.method == "holdout" and split.random and split.at.loops:
        return split.at.loops[-1] in choice.at.loops  # The luckiest of many splits, or epochs on one.
    row_by_row = score.predicted is not None and score.predicted.grain == "row"
    repeated = len(score.at.loops) > _loops_that_change_rows(holdout) + row_by_row
    return repeated and (choice.how == "best" or bool(choice.at.loops))


def _is_unused_threshold(flow: Flow, score: Score) -> bool:
    """A curve's best point may only be drawn. It counts once it has made predictions that are scored."""
    if score.metric not in _CURVES:
        return False
    return not any(each.predicted and score in each.predicted.columns.marks for each in flow.all(Score))


def _loops_that_change_rows(holdout: Holdout) -> int:
    """How many loops hold out other rows on each pass: those around the split, and the one over folds."""
    depths = (len(cut.split.at.loops) for cut in holdout.held.rows.cuts if cut.split.method != "item")
    return max(depths, default=0) + holdout.is_fold


def _sweeps(held: dict[Score, Holdout]) -> Iterator[tuple[Choice, Score]]:
    """A loop tries a setting, and a person copies the winner into a later model of the same kind."""
    for score, holdout in held.items():
        made = holdout.fit.model.made if holdout.fit else None
        if made is None or not _varies_a_setting(made, score):
            continue
        for later in held.values():
            final = later.fit
            if final is None or final.at.loops or final.time <= score.time:
                continue
            if final.model.name == made.name and later.held.rows == holdout.held.rows:
                yield Choice(final.at, "best", [score]), score


def _varies_a_setting(made: Call, score: Score) -> bool:
    """The model is made with a number that changes in a loop around its score."""
    settings = made.arguments
    return any(isinstance(each, Number) and each.loop in score.at.loops for each in settings)


def _report(flow: Flow, choice: Choice, score: Score, held: dict[Score, Holdout]) -> Event | None:
    """A later score of the same rows, or the winning score being shown once the tries are over."""
    rows = held[score].held.rows
    tries = [loop for loop in score.at.loops if loop in choice.at.loops][-1:] or score.at.loops[-1:]

    def afterwards(event: Event) -> bool:
        over = score.by == "training" or not any(loop in event.at.loops for loop in tries)
        return over and event.time >= choice.time and event.can_meet(choice)

    searched = [each for other in flow.all(Choice) if other.how == "search" for each in other.scores]
    for later, holdout in held.items():
        if score.by == "training" and _are_unrelated(held[score], holdout):
            continue
        if later.by == "code" and later not in searched and holdout.held.rows == rows and afterwards(later):
            return later
    # Whatever is shown of rows that the code calls its test set is a reported score.
    tested = _is_called_test(flow, rows)
    if score.by == "training" or (choice.how == "search" and not tested):
        return None
    for call in flow.all(Call):
        shown = (call.last_name in _SHOWING or call.use == "displayed") and (tested or afterwards(call))
        if shown and score in marks_in(*call.args, *filter(None, [call.result])):
            return call
    return None


def _is_called_test(flow: Flow, rows: Rows) -> bool:
    named = any(each.role == "test" and each.table.rows == rows for each in flow.all(Named))
    return named or all(dataset.role == "test" for dataset in rows.datasets)


def _is_handed_in_for_validation(rows: Rows) -> bool:
    """The code that made them is not seen, and may keep a test set too."""
    return all(each.kind == "opaque" and each.role == "validation" for each in rows.datasets)


def _are_unrelated(watched: Holdout, scored: Holdout) -> bool:
    """A model that was trained before the choice owes nothing to it."""
    return bool(watched.fit and scored.fit and scored.fit.time < watched.fit.time)


def _is_of_a_subgroup(score: Score, holdout: Holdout) -> bool:
    """One set of predictions is scored part by part, as to compare regions."""
    cuts = score.truth.rows.cuts if score.truth else []
    made = holdout.event.at.loops
    return any(cut.split.method != "item" and len(cut.split.at.loops) > len(made) for cut in cuts)
