"""Tells a statistic by class, which leaks the target, from one that only saw too many rows."""

from collections.abc import Hashable

from mlmistakes_lint.api import Adjusted, Applied, Fit, Flow, Test, targets


def fills_by_target(flow: Flow, fit: Fit) -> list[Adjusted]:
    """The fills and scalings of a fit's features by a statistic that was grouped by its target."""
    names = {name for name, _ in targets(fit)}
    return [
        mark
        for mark in fit.features.marks(Adjusted)
        if mark.how != "encodes" and not names.isdisjoint(_grouping(flow, mark))
    ]


def _grouping(flow: Flow, mark: Adjusted) -> list[Hashable]:
    """The columns that it is grouped by, and those of which one value picks both its rows and the changed."""
    tests = [c for c in mark.statistic.rows.cuts if isinstance(c.side, Test) and c.side.operator == "=="]
    changed = [each.table.rows.cuts for each in flow.all(Applied) if each.mark is mark] if tests else []
    keys = [cut.key[0] for cut in tests if isinstance(cut.key, tuple) and any(cut in c for c in changed)]
    return [*mark.statistic.by, *[key[1] for key in keys if isinstance(key, tuple) and key[0] == "column"]]
