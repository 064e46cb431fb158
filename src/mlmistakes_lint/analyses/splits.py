"""Which splits are blind to time and groups or were unpacked wrongly, and which rows are untouched."""

from collections.abc import Iterator

from mlmistakes_lint.analyses.holdouts import Holdout, holdouts, only_samples, trained_models
from mlmistakes_lint.analyses.separation import seem_apart
from mlmistakes_lint.events.data import Named, Split, split_of
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Fit, Prediction
from mlmistakes_lint.heuristics.naming import is_label_file
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Cut, Rows
from mlmistakes_lint.values.table import Table


@query
def blind_splits(flow: Flow) -> dict[Split, list[Table]]:
    """The splits that regard neither time nor groups, each with the tables that it parts."""
    found = {split: list(split.inputs) for split in flow.all(Split)}
    first = {cut.key: split for split in found for cut in split.outputs[0][0].rows.cuts[-1:]}
    for holdout in holdouts(flow):
        if (cut := holdout.cut) and holdout.trained and cut.split.respects is None:
            split = first.setdefault(cut.key, split_of(cut))  # The two slices of one split are one cause.
            found.setdefault(split, []).append(holdout.trained)
    if any(score.by == "code" for holdout in holdouts(flow) for score in holdout.scores):
        found = {split: tables for split, tables in found.items() if split.name != "validation_split"}
    return {
        split: tables
        for split, tables in found.items()
        if split.respects is None
        and (split.random or split.method == "fold")
        and not only_samples(flow, split)
    }


@query
def crossed_splits(flow: Flow) -> dict[Split, Fit]:
    """The splits that gave a fit one side as features and, under a wrong name, the other as labels."""
    found: dict[Split, Fit] = {}
    for fit in trained_models(flow):
        if fit.labels is None or fit.labels.rows.reaches(fit.features.rows):
            continue
        cut = fit.labels.rows.parted_by(fit.features.rows)
        if cut and cut.split.name == "train_test_split" and not _is_named_truly(flow, fit.labels, cut):
            found.setdefault(split_of(cut), fit)
    return found


def _is_named_truly(flow: Flow, labels: Table, cut: Cut) -> bool:
    """Their name says which side of the split they are."""
    roles = {
        named.role
        for named in flow.all(Named)
        if named.table.columns is labels.columns and named.table.rows == labels.rows
    }
    on_training_side = not cut.side
    return bool(roles) and ("train" in roles) == on_training_side


def untouched_rows_exist(flow: Flow, holdout: Holdout) -> bool:
    """Whether the program has test rows apart from both sides of this holdout."""
    held = holdout.held.rows
    labels = holdout.fit.labels if holdout.fit else None
    others = [holdout.trained, labels, *[score.truth for score in holdout.scores]]
    used = frozenset([held, *[table.rows for table in others if table and table.rows]])
    tests = _called_test_sets(flow)
    unused = unused_validation_sets(flow) if held in tests else {}
    return any(
        _could_test(table, held, tests)
        and (event.can_meet(holdout.event) or not _has_its_own_model(flow, event, table, holdout))
        for event, table in _apart_from(flow, used)
        if table.rows not in unused
    )


@query
def _called_test_sets(flow: Flow) -> set[Rows]:
    return {each.table.rows for each in flow.all(Named) if each.role == "test"}


@query
def _apart_from(flow: Flow, used: frozenset[Rows]) -> list[tuple[Event, Table]]:
    """The tables that are set aside, and share no rows with these."""
    aside = list(_set_aside(flow))
    apart = {
        rows
        for rows in {table.rows for _, table in aside}
        if not any(rows.related(other) and not seem_apart(rows, other) for other in used)
    }
    return [(event, table) for event, table in aside if table.rows in apart]


@query
def unused_validation_sets(flow: Flow) -> dict[Rows, Named]:
    """Those were meant for the choice, and will not serve as a test."""
    used = {each.features.rows for each in flow.all(Prediction)}
    named = {each.table.rows: each for each in flow.all(Named) if each.role == "validation"}
    return {rows: name for rows, name in named.items() if not any(rows.reaches(other) for other in used)}


def _has_its_own_model(flow: Flow, event: Event, table: Table, holdout: Holdout) -> bool:
    """Another mode of the program that trains anew is no test of this one's model."""
    tested = (each.fit for each in holdouts(flow) if each.fit and each.held.rows == table.rows)
    return any(set(event.at.when) <= set(fit.at.when) for fit in flow.all(Fit)) or any(
        not fit.can_meet(holdout.event) for fit in tested
    )


def _set_aside(flow: Flow) -> Iterator[tuple[Event, Table]]:
    """The tables that are predicted on, called a test set, or split off."""
    yield from ((each, each.features) for each in flow.all(Prediction) if not each.trains)
    yield from (
        (each, each.table) for each in flow.all(Named) if each.role == "test" and not is_label_file(each.name)
    )
    for split in flow.all(Split):
        if split.method == "holdout":
            yield from ((split, side) for side in split.outputs[0][1:])


def _could_test(table: Table, held: Rows, tests: set[Rows]) -> bool:
    """It is a set of real rows: from the same data as the held-out ones, loaded, or called a test set."""
    if table.grain != "rows":
        return False
    if table.rows in tests and held in tests and all(each.lost for each in held.datasets):
        return False  # The held-out rows are one of several test sets, and may be this one.
    if table.rows in tests and held not in tests and not table.rows.related(held):
        return not table.made_of("made") or all(each.kind == "made" for each in held.datasets)
    if table.made_of("made"):
        return False
    return table.rows.related(held) or any(each.loaded or each.role == "test" for each in table.rows.datasets)
