"""What the two rules on statistics both leave alone."""

import re

from mlmistakes_lint.api import Adjusted

_LABELS = frozenset(("y", "label", "labels", "classes"))


def renumbers_classes(mark: Adjusted) -> bool:
    """`labels -= labels.min()` makes the classes count from zero."""
    statistic = mark.statistic
    if statistic.name != "min" or _LABELS.isdisjoint(re.split(r"[\W_]+", statistic.site.text.lower())):
        return False
    return "/" not in statistic.site.statement.text
