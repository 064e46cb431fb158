"""Tells a split that was unpacked wrongly from one whose results were later mixed up."""

from mlmistakes_lint.api import Fit, Flow, Named, Split, query, trained_models


@query
def crossed_splits(flow: Flow) -> dict[Split, Fit]:
    """The splits that gave a fit one side as features and, under a wrong name, the other as labels."""
    found: dict[Split, Fit] = {}
    for fit in trained_models(flow):
        cut = fit.labels.rows.parted_by(fit.features.rows) if fit.labels else None
        if cut and fit.labels and cut.split.name == "train_test_split":
            roles = {
                each.role
                for each in flow.all(Named)
                if each.table.columns is fit.labels.columns and each.table.rows == fit.labels.rows
            }
            if not roles or ("train" in roles) == bool(cut.side):
                found.setdefault(cut.split, fit)
    return found
