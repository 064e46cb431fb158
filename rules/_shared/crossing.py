"""Tells a split that was unpacked wrongly from one whose results were later mixed up."""

from mlmistakes_lint.api import Cut, Fit, Flow, Named, Split, Table, query, split_of, trained_models


@query
def crossed_splits(flow: Flow) -> dict[Split, Fit]:
    """The splits that gave a fit one side as features and, under a wrong name, the other as labels."""
    found: dict[Split, Fit] = {}
    for fit in trained_models(flow):
        if fit.labels is None:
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
