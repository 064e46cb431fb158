from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Event,
    Flow,
    Guess,
    Problem,
    Rule,
    Selection,
    handed_in,
    is_called_test,
    judged_elsewhere,
    other_rows_are_scored,
    report_of,
    selections,
    story,
    triggers,
    untouched_rows_exist,
    unused_validation_sets,
    uses,
)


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
        for selection in selections(flow):
            chosen, choice, score, holdout = selection
            rows, report = holdout.held.rows, report_of(flow, selection)
            if not report or untouched_rows_exist(flow, holdout) or other_rows_are_scored(flow, holdout):
                continue
            site = handed_in(score, rows, choice)
            yield Problem(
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
                basis=judged_elsewhere(flow, score) + _is_the_final_score(flow, selection, report),
                witnesses=[each for each in unused_validation_sets(flow).values() if each.can_meet(score)][
                    :1
                ],
                moved_from=score.site,
            )


def _is_the_final_score(flow: Flow, selection: Selection, report: Event) -> Basis:
    """Code that is handed its rows, and does not call them a test set, leaves the test to its caller."""
    rows = selection.holdout.held.rows
    handed = uses.has_unknown_caller(selection.score) or all(
        each.role == "validation" for each in rows.datasets
    )
    if handed and selection.holdout.held.made_of("opaque") and not is_called_test(flow, rows):
        return (Guess(report.site, "the code that hands in these rows keeps no test set", "low"),)
    return ()
