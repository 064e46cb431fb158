from collections.abc import Iterator
from dataclasses import replace

from mlmistakes_lint.api import (
    Basis,
    Choice,
    Event,
    Flow,
    Guess,
    Holdout,
    Problem,
    Rows,
    Rule,
    Score,
    Selection,
    Served,
    best_epochs,
    feeding_call,
    handed_in,
    is_called_test,
    judged_elsewhere,
    other_rows_are_scored,
    report_of,
    report_of_epoch,
    selections,
    story,
    triggers,
    untouched_rows_exist,
    unused_validation_sets,
    uses,
)

_NO_OTHER_TEST = "the code that hands in these rows keeps no test set"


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
        yield from _by_rows(flow)
        yield from _by_names(flow)


def _by_rows(flow: Flow) -> Iterator[Problem]:
    for selection in selections(flow):
        chosen, choice, score, holdout = selection
        rows, report = holdout.held.rows, report_of(flow, selection)
        if not report or untouched_rows_exist(flow, holdout) or other_rows_are_scored(flow, holdout):
            continue
        yield replace(
            _problem(chosen, choice, score, rows, report, holdout),
            basis=judged_elsewhere(flow, score) + _is_the_final_score(flow, selection, report),
            witnesses=[each for each in unused_validation_sets(flow).values() if each.can_meet(score)][:1],
        )


def _by_names(flow: Flow) -> Iterator[Problem]:
    for best in best_epochs(flow):
        if report := report_of_epoch(flow, best):
            basis = best.basis + (judged_elsewhere(flow, best.score) if best.is_of_a_side else ())
            if any(each.is_a_parameter for each in best.rows.datasets):
                basis += (Guess(report.site, _NO_OTHER_TEST, "low"),)
            yield replace(_problem("epoch", best.choice, best.score, best.rows, report), basis=basis)


def _problem(
    chosen: str, choice: Choice, score: Score, rows: Rows, report: Event, holdout: Holdout | None = None
) -> Problem:
    in_a_loop = chosen == "epoch" and score.by == "code" and score.at.loops[:1] == choice.at.loops[:1]
    site = feeding_call(score, choice) if in_a_loop else handed_in(score, rows, choice)
    return Problem(
        site,
        f"the best {chosen} is picked by `{site.brief}`, on the rows that also give the reported "
        "score, so that score is too good; choose on validation rows, and keep a test set untouched",
        story(
            rows,
            (score, "the candidates are scored on the held-out rows here"),
            (choice, "the choice is made here"),
            (report, "the same rows give the reported score"),
            holdout=holdout,
        ),
        cause=rows,
        moved_from=score.site,
    )


def _is_the_final_score(flow: Flow, selection: Selection, report: Event) -> Basis:
    """Code that is handed its rows, and does not call them a test set, leaves the test to its caller.
    A loop over folds whose best scores are gathered leaves none."""
    held = selection.holdout.held
    if selection.score.by == "training" and selection.choice.how == "best":
        return (Guess(report.site, "this is the reported score, since its rows are called a test set"),)
    folds = {loop for each in held.marks(Served) for loop in each.at.loops} - set(report.at.loops)
    only_validates = all(each.role == "validation" for each in held.rows.datasets) and not folds
    handed = uses.has_unknown_caller(selection.score) or only_validates
    if handed and held.made_of("opaque") and not is_called_test(flow, held.rows):
        return (Guess(report.site, _NO_OTHER_TEST, "low"),)
    return ()
