"""Which columns are a model's target."""

from collections.abc import Hashable

from mlmistakes_lint.events.data import Applied
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Fit
from mlmistakes_lint.values.columns import Column, Columns, Origin
from mlmistakes_lint.values.marks import Adjusted
from mlmistakes_lint.values.rows import Dataset
from mlmistakes_lint.values.sides import Test
from mlmistakes_lint.values.table import Table


def targets(fit: Fit) -> list[tuple[Hashable, Column]]:
    """The label columns whose identity is known, by name, if they are of the same rows as the features."""
    features, labels = fit.features, fit.labels
    if labels is None or not features.rows.same(labels.rows):
        return []
    if labels.columns.rest:
        return _picked_by_a_setting(fit, labels.columns)
    if _is_a_record(fit, labels) or _rebuilds_its_input(fit, labels):
        return []
    # `bundle["table"]["cost"]` is taken for a part of the column `table`, but that is the features' own key.
    keys = {cut.side for cut in features.rows.cuts if cut.split.method == "item"}
    named = [
        (name, column)
        for name, column in labels.columns.named.items()
        if _is_named(column) and column.origin and column.origin.name not in keys
    ]
    if "network" in fit.model.traits and features.made_of("opaque"):
        # A number may pick a step of a window, which an autoencoder is meant to rebuild.
        return [(name, column) for name, column in named if isinstance(name, str)]
    if features.made_of("made", "positions"):
        # The labels of synthetic data are meant to be a function of its features.
        return [(name, column) for name, column in named if _is_stored_with(features, name, column)]
    return named


def _picked_by_a_setting(fit: Fit, labels: Columns) -> list[tuple[Hashable, Column]]:
    """Whichever column the setting names, features that have lost none still hold it."""
    picked, features = labels.picked, fit.features.columns
    if picked is None or picked.origin is None or "network" in fit.model.traits:
        return []
    whole = not features.dropped and labels.named.keys() <= features.named.keys()
    return [(picked.origin.name, picked)] if whole and fit.features.made_of("file", "bundled") else []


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


def is_by_target(flow: Flow, mark: Adjusted, fit: Fit) -> bool:
    """Whether a statistic that changes a feature is one of each class: it is grouped by the target, or one
    value of the target picks both its rows and the changed ones."""
    if mark.how == "encodes" or mark not in fit.features.columns.marks:
        return False
    names = [name for name, _ in targets(fit)]
    return any(name in mark.statistic.by for name in names) or any(
        applied.mark is mark and cut in applied.table.rows.cuts
        for cut in mark.statistic.rows.cuts
        if isinstance(cut.side, Test) and cut.side.operator == "==" and any(map(cut.is_by, names))
        for applied in flow.all(Applied)
    )
