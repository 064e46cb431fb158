"""Questions about a flow that several rules ask."""

from collections.abc import Hashable, Iterator

from mlmistakes_lint.flow.columns import Column, Origin
from mlmistakes_lint.flow.events import Fit, Named, Prediction, Split
from mlmistakes_lint.flow.holdouts import Holdout, holdouts
from mlmistakes_lint.flow.marks import Alternative
from mlmistakes_lint.flow.record import Flow, query
from mlmistakes_lint.flow.rows import Dataset, Rows
from mlmistakes_lint.flow.table import Table


def targets(fit: Fit) -> list[tuple[Hashable, Column]]:
    """The label columns whose identity is known, by name, if they are of the same rows as the features."""
    features, labels = fit.features, fit.labels
    if labels is None or labels.columns.rest or not features.rows.same(labels.rows):
        return []
    if features.marks(Alternative) or _is_a_record(fit, labels) or _rebuilds_its_input(fit, labels):
        return []
    # `bundle["table"]["cost"]` is taken for a part of the column `table`, but that is the features' own key.
    keys = {cut.side for cut in features.rows.cuts if cut.split.method == "item"}
    named = [
        (name, column)
        for name, column in labels.columns.named.items()
        if _is_named(column) and column.origin and column.origin.name not in keys
    ]
    if features.made_of("made", "positions"):
        # The labels of synthetic data are meant to be a function of its features.
        return [(name, column) for name, column in named if _is_stored_with(features, name, column)]
    return named


def _is_a_record(fit: Fit, labels: Table) -> bool:
    """A batch or a record that holds its own label is no table of features, even with its fields changed."""
    features = fit.features
    untouched = not features.columns.dropped and (not features.columns.named or "network" in fit.model.traits)
    return untouched and any(
        cut.split.method == "item" and cut not in features.rows.cuts for cut in labels.rows.cuts
    )


def _rebuilds_its_input(fit: Fit, labels: Table) -> bool:
    features, origins = fit.features, {column.origin for column in labels.columns.each()}
    if features.columns.rest is not None or (len(origins) < 2 and "network" not in fit.model.traits):
        return False
    return all(column.origin in origins for column in features.columns.each())


def _is_stored_with(features: Table, name: Hashable, label: Column) -> bool:
    """The label is a column in its own right, not only a formula of the features."""
    if not isinstance(name, str) or label.origin is None:
        return False
    return label.origin.name == name or name in features.columns.named


def _is_named(column: Column) -> bool:
    """A column that is only numbered, and then computed with, may be the input of a formula."""
    name = column.origin.name if column.origin else None
    return name is not None and (isinstance(name, str) or column.form is not None)


def holds_loaded(table: Table, name: Hashable) -> bool:
    """Whether a column of the loaded file is certainly still in the table, supposing that it is numeric."""
    columns = table.columns
    if column := columns.named.get(name):
        return column.sure and column.origin == Origin(name)
    files = [view for view in columns.views if isinstance(view, Dataset) and view.kind == "file"]
    return any(columns.extent_of(Column(Origin(name), view=view)) for view in files)


@query
def blind_splits(flow: Flow) -> dict[Split, list[Table]]:
    """The splits that regard neither time nor groups, each with the tables that it parts."""
    found = {split: list(split.inputs) for split in flow.all(Split)}
    first = {cut.key: split for split in found for cut in split.outputs[0][0].rows.cuts[-1:]}
    for holdout in holdouts(flow):
        if (cut := holdout.cut) and holdout.trained and cut.split.respects is None:
            split = first.setdefault(cut.key, cut.split)  # The two slices of one split are one cause.
            found.setdefault(split, []).append(holdout.trained)
    if any(score.by == "code" for holdout in holdouts(flow) for score in holdout.scores):
        found = {split: tables for split, tables in found.items() if split.name != "validation_split"}
    return {
        split: tables
        for split, tables in found.items()
        if split.respects is None and (split.random or split.method == "fold")
    }


def untouched_rows_exist(flow: Flow, holdout: Holdout) -> bool:
    """Whether the program has test rows apart from both sides of this holdout."""
    held = holdout.held.rows
    labels = holdout.fit.labels if holdout.fit else None
    others = [holdout.trained, labels, *[score.truth for score in holdout.scores]]
    used = [held, *[table.rows for table in others if table and table.rows]]
    apart = (table for table in _set_aside(flow) if all(map(table.rows.disjoint, used)))
    tests = {each.table.rows for each in flow.all(Named) if each.role == "test"}
    return any(_could_test(table, held, tests) for table in apart)


def _set_aside(flow: Flow) -> Iterator[Table]:
    """The tables that are predicted on, called a test set, or split off."""
    yield from (each.features for each in flow.all(Prediction) if not each.trains)
    yield from (each.table for each in flow.all(Named) if each.role == "test")
    for split in flow.all(Split):
        if split.method == "holdout":
            yield from split.outputs[0][1:]


def _could_test(table: Table, held: Rows, tests: set[Rows]) -> bool:
    """It is a set of real rows: from the same data as the held-out ones, loaded, or called a test set."""
    if table.grain != "rows":
        return False
    if table.rows in tests and held not in tests and not table.rows.related(held):
        return not table.made_of("made") or all(each.kind == "made" for each in held.datasets)
    if table.made_of("made"):
        return False
    return table.rows.related(held) or any(each.loaded or each.role == "test" for each in table.rows.datasets)
