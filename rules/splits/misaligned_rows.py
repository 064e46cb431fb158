from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Call,
    Cut,
    Event,
    Fit,
    Flow,
    Guess,
    Mispaired,
    Problem,
    Resampled,
    Reshuffled,
    Rule,
    Score,
    Table,
    crossed_splits,
    story,
    trained_models,
    triggers,
)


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
        for event, first, second, what in sorted(_pairings(flow), key=lambda pair: pair[0].time):
            basis: Basis = ()
            if first.rows.related(second.rows):
                causes = (
                    _other_side(flow, first, second)
                    or _different_draws(first, second)
                    or _different_orders(first, second)
                    or _joined_by_a_fresh_index(first, second)
                )
            else:
                causes = _shuffled_apart(first, second) if isinstance(event, Fit) else []
                basis = (Guess(event.site, "the two came in the same order"),)
            if causes:
                yield Problem(
                    event.site,
                    f"the {what} of `{event.site.brief}` do not hold the same rows in the same order, so "
                    "each row is paired with another's label; split and reorder them together",
                    story(
                        first.rows,
                        *[(cause, "this picks or orders the rows of only one") for cause in causes],
                        (event, "they are paired by position here"),
                    ),
                    cause=frozenset(cause.site for cause in causes),
                    basis=basis,
                )


def _pairings(flow: Flow) -> Iterator[tuple[Event, Table, Table, str]]:
    """Each event that pairs two tables by position, the tables, and what to call them."""
    for fit in trained_models(flow):
        if fit.labels:
            yield fit, fit.features, fit.labels, "features and labels"
    for score in flow.all(Score):
        by_a_metric = score.metric not in ("unknown", "by hand") and score.by != "folds"
        if by_a_metric and score.truth and len(score.predictions) == 1:
            predicted = score.predicted or score.predictions[0].features
            yield score, predicted, score.truth, "predictions and labels"


def _different_draws(first: Table, second: Table) -> list[Event]:
    """Each table went through a random split of its own, and the two do not draw alike."""
    mine, theirs = _own_cuts(first, second), _own_cuts(second, first)
    if len(mine) != 1 or len(theirs) != 1:
        return []
    a, b = mine[0].split, theirs[0].split
    if a is b or not all(split.method == "holdout" and split.random for split in (a, b)):
        return []
    same_seed = a.seed is not None and (a.seed == b.seed or "unknown" in (a.seed, b.seed))
    return [] if same_seed and a.stratified == b.stratified else [a, b]


def _own_cuts(table: Table, other: Table) -> list[Cut]:
    return [cut for cut in table.rows.cuts if not cut.incidental and cut not in other.rows.cuts]


def _different_orders(first: Table, second: Table) -> list[Event]:
    """The tables hold the same rows, or one slice of them, but were not shuffled or sorted alike."""
    alike = first.rows == second.rows or _is_one_slice(first, second)
    return _unlike_orders(first, second) if alike else []


def _is_one_slice(first: Table, second: Table) -> bool:
    """Nothing parts them but a slice of the same positions, which follows a shuffle."""
    cuts = (*_own_cuts(first, second), *_own_cuts(second, first))
    if len(cuts) != 2 or any(len(each.rows) != 1 or each.rows.doubts() for each in (first, second)):
        return False
    slices = all(cut.split.method == "slice" for cut in cuts) and cuts[0].side == cuts[1].side
    return slices and any(cut.split.random for cut in cuts)


def _unlike_orders(first: Table, second: Table) -> list[Event]:
    orders = [table.order for table in (first, second) if table.order]
    if not orders or "row" in (first.grain, second.grain):
        return []
    if len(orders) == 2 and orders[0].key == orders[1].key:
        return []
    if not set(first.marks(Reshuffled)).isdisjoint(second.marks(Reshuffled)):
        return []  # They come of one pass over a loader, whatever has become of its order since.
    if isinstance(second.order, Reshuffled) and not first.order:
        return []  # The labels of a batch, and what has lost sight of the same batch.
    resampled = first.marks(Resampled) or second.marks(Resampled)
    if resampled or any(isinstance(order.key, Call) for order in orders):
        return []  # Resampling changes the number of rows, and that raises an exception.
    if any(isinstance(order.key, frozenset) for order in orders):
        return []  # It is one order or another, as a branch chose.
    return list(orders)


def _shuffled_apart(first: Table, second: Table) -> list[Event]:
    """Tables from two sources, which were both there when a shuffle reordered one of them alone."""
    tables = (first, second)
    if any(len(table.rows) != 1 or table.rows.doubts() or table.made_of("made") for table in tables):
        return []
    shuffles = [table.order for table in tables if table.order]
    are_plain = all(each.random and not isinstance(each, Reshuffled) for each in shuffles)
    are_later = all(table.rows[0].dataset.born < each.time for table in tables for each in shuffles)
    # Row numbers may reorder the other table in a way that the walk cannot read.
    is_seen = len(shuffles) == 2 or any(
        each.order and each.rows[0].dataset in each.order.moved for each in tables
    )
    alike = first.rows.cuts == second.rows.cuts
    return _unlike_orders(first, second) if are_plain and are_later and is_seen and alike else []


def _joined_by_a_fresh_index(first: Table, second: Table) -> list[Event]:
    """Some columns of the two were put beside the others by an index that no longer matched."""
    columns = [column for table in (first, second) for column in table.columns.each() if column.sure]
    marks = (mark for table in (first, second) for mark in table.marks(Mispaired))
    partial = next((mark for mark in marks if len({mark in each.marks for each in columns}) > 1), None)
    return [partial.cause] if partial else []


def _other_side(flow: Flow, first: Table, second: Table) -> list[Event]:
    """The labels are those of the split's other side, and not because it was unpacked wrongly."""
    cut = second.rows.parted_by(first.rows)
    if cut is None or cut.split.method not in ("holdout", "fold") or cut.split in crossed_splits(flow):
        return []
    # Rows that were looked up in the other side may be its match, as the second of a pair is.
    looked_up = any(table.rows.doubts(cut.split.time) for table in (first, second))
    return [cut.split] if second.rows.disjoint(first.rows) and not looked_up else []
