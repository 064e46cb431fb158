"""Questions about a flow that several rules ask."""

from collections.abc import Hashable

from mlmistakes_lint.flow.columns import Column, Origin
from mlmistakes_lint.flow.events import Fit, Named, Prediction, Split
from mlmistakes_lint.flow.holdouts import Holdout, holdouts
from mlmistakes_lint.flow.marks import Alternative
from mlmistakes_lint.flow.record import Flow, query
from mlmistakes_lint.flow.rows import Dataset
from mlmistakes_lint.flow.table import Table


def targets(fit: Fit) -> list[tuple[Hashable, Column]]:
    """The label columns whose identity is known, by name, if they are of the same rows as the features."""
    features, labels = fit.features, fit.labels
    if (
        labels is None
        or labels.columns.rest
        or not features.rows.same(labels.rows)
        or features.marks(Alternative)
    ):
        return []
    untouched = not features.columns.named and not features.columns.dropped
    if untouched and any(
        cut.split.method == "item" and cut not in features.rows.cuts for cut in labels.rows.cuts
    ):
        return []  # A batch or a record that holds its own label is no table of features.
    wanted = {column.origin for column in labels.columns.each()}
    if (
        features.columns.rest is None
        and all(c.origin in wanted for c in features.columns.each())
        and len(wanted) > 1
    ):
        return []  # It rebuilds its input.
    named = list(labels.columns.named.items())
    if features.made_of("made", "positions"):
        # The labels of synthetic data are meant to be a function of its features.
        named = [
            (name, column)
            for name, column in named
            if isinstance(name, str)
            and column.origin
            and (column.origin.name == name or name in features.columns.named)
        ]
    return [(name, column) for name, column in named if column.origin and _is_named(column)]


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
    trained = holdout.trained.rows if holdout.trained else None
    tables = [each.features for each in flow.all(Prediction) if not each.trains]
    tables += [each.table for each in flow.all(Named) if each.role == "test"]
    tables += [
        side for split in flow.all(Split) if split.method == "holdout" for side in split.outputs[0][1:]
    ]
    known = [score.truth.rows for score in holdout.scores if score.truth]
    if holdout.fit and holdout.fit.labels:
        known.append(holdout.fit.labels.rows)
    used = [holdout.held.rows, *filter(None, [trained, *known])]
    return any(
        table.grain == "rows"
        and not table.made_of("made")
        and all(map(table.rows.disjoint, used))
        and (table.rows.related(used[0]) or any(d.loaded or d.role == "test" for d in table.rows.datasets))
        for table in tables
    )
