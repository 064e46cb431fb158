from collections.abc import Iterator

from mlmistakes_lint.api import (
    Alternative,
    Call,
    Event,
    Flow,
    Problem,
    Resampled,
    Rule,
    Score,
    Table,
    story,
    trained_models,
    triggers,
)

from .crossing import crossed_splits


class MisalignedRows(Rule):
    name = "misaligned-rows"
    code = "MLM205"
    level = "error"
    summary = "Features and labels, or labels and predictions, hold different rows or another order."
    why = """
        Estimators and metrics pair rows by position. When the lengths happen to agree nothing is raised,
        and the model learns, or is judged on, other rows' labels.
    """
    repair = """
        Split, shuffle and sort features and labels in one call, or keep them in one frame until the end.
    """
    ignore_when = """
        The labels are shuffled on purpose, to measure what chance would score.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        X_train, X_test = train_test_split(X, random_state=1)
        y_train, y_test = train_test_split(y, random_state=2)
        print(SVC().fit(X_train, y_train).score(X_test, y_test))
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(SVC().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        reported = set()
        pairs: list[tuple[Event, Table, Table, str]] = [
            (fit, fit.features, fit.labels, "features and labels")
            for fit in trained_models(flow)
            if fit.labels
        ]
        for score in flow.all(Score):
            if (
                score.truth
                and len(score.predictions) == 1
                and score.metric not in ("unknown", "by hand")
                and score.by != "folds"
            ):
                pairs.append(
                    (
                        score,
                        score.predicted or score.predictions[0].features,
                        score.truth,
                        "predictions and labels",
                    )
                )
        for event, first, second, what in sorted(pairs, key=lambda pair: pair[0].time):
            if first.marks(Alternative) or second.marks(Alternative) or not first.rows.related(second.rows):
                continue
            causes = (
                _other_side(flow, first, second)
                or _different_draws(first, second)
                or _different_orders(first, second)
            )
            if causes and (sites := frozenset(cause.site for cause in causes)) not in reported:
                reported.add(sites)
                yield Problem(
                    event.site,
                    f"the {what} of `{event.site.brief}` do not hold the same rows in the same order, so "
                    "each row is paired with another's label; split and reorder them together",
                    story(
                        first.rows,
                        *[(cause, "this picks or orders the rows of only one") for cause in causes],
                        (event, "they are paired by position here"),
                    ),
                )


def _different_draws(first: Table, second: Table) -> list[Event]:
    mine, theirs = (
        [cut for cut in a.rows.cuts if not cut.incidental and cut not in b.rows.cuts]
        for a, b in ((first, second), (second, first))
    )
    if len(mine) != 1 or len(theirs) != 1:
        return []
    a, b = mine[0].split, theirs[0].split
    if a.method != "holdout" or b.method != "holdout" or not (a.random and b.random) or a is b:
        return []
    same_draw = (
        a.seed is not None
        and (a.seed == b.seed or "unknown" in (a.seed, b.seed))
        and a.stratified == b.stratified
    )
    return [] if same_draw else [a, b]


def _different_orders(first: Table, second: Table) -> list[Event]:
    orders = [table.order for table in (first, second) if table.order]
    if not orders or first.rows != second.rows or "row" in (first.grain, second.grain):
        return []
    if len(orders) == 2 and orders[0].key == orders[1].key:
        return []
    if any(table.marks(Resampled) for table in (first, second)) or any(
        isinstance(order.key, Call) for order in orders
    ):
        return []  # Resampling changes the number of rows, and that raises an exception.
    return list(orders)


def _other_side(flow: Flow, first: Table, second: Table) -> list[Event]:
    """The labels are those of the split's other side, and not because it was unpacked wrongly."""
    cut = second.rows.parted_by(first.rows)
    if cut is None or cut.split.method not in ("holdout", "fold") or cut.split in crossed_splits(flow):
        return []
    return [cut.split]
