"""Tells a statistic by class, which leaks the target, from one that only saw too many rows."""

from mlmistakes_lint.api import Adjusted, Applied, Fit, Flow, Test, targets


def is_by_target(flow: Flow, mark: Adjusted, fit: Fit) -> bool:
    """The statistic is grouped by the target, or one value of it picks both its rows and the changed ones."""
    if mark.how == "encodes" or mark not in fit.features.columns.marks:
        return False
    names = [name for name, _ in targets(fit)]
    return any(name in mark.statistic.by for name in names) or any(
        applied.mark is mark and cut in applied.table.rows.cuts
        for cut in mark.statistic.rows.cuts
        if isinstance(cut.side, Test) and cut.side.operator == "==" and any(map(cut.is_by, names))
        for applied in flow.all(Applied)
    )
