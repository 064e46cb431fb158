"""Conditions share their parts, so one may stand for a huge formula."""

from mlmistakes_lint.values.paths import Assumption, Compared, negation


def test_the_comparisons_in_a_condition_that_doubles_are_found():
    condition = Assumption(Compared("<", "loss", "best"))
    for level in range(80):
        condition = negation((condition, negation((condition, Assumption(level)))))
    assert condition.symbols == {"<"}
