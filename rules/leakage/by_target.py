"""Tells a statistic by class, which leaks the target, from one that only saw too many rows."""

from mlmistakes_lint.api import Adjusted, Fit, targets


def fills_by_target(fit: Fit) -> list[Adjusted]:
    """The fills and scalings of a fit's features by a statistic that was grouped by its target."""
    names = {name for name, _ in targets(fit)}
    return [
        mark
        for mark in fit.features.marks(Adjusted)
        if mark.how != "encodes" and not names.isdisjoint(mark.statistic.by)
    ]
