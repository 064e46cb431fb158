"""Loaders that are called held out, and are given what the training loader was given.

This needs no score, so it holds where a framework, or code that the walk loses, does the scoring.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mlmistakes_lint.events.inputs import Drawn
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.heuristics.naming import role_of, said_by
from mlmistakes_lint.heuristics.sets import name_given, roles_in
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import attribute_of, name_of, tokens
from mlmistakes_lint.values.confidence import Basis, Guess


class Twins(NamedTuple):
    training: Drawn
    held_out: Drawn
    basis: Basis


def twin_loaders(flow: Flow) -> Iterator[Twins]:
    """One that is made only in some case, as for want of a validation set, is meant as it stands."""
    named = [(each, name, role_of(name)) for each in flow.all(Drawn) if (name := name_given(each.site))]
    training = [each for each, _, role in named if role == "train"]
    for loader, name, role in named:
        if role in ("validation", "test") and _is_called_training(loader):
            twins = (
                each for each in training if not loader.branched_since(each) and _are_alike(each, loader)
            )
            if twin := next(twins, None):
                yield Twins(twin, loader, (Guess(loader.site, said_by(name, role)),))


def _is_called_training(loader: Drawn) -> bool:
    """One dataset for everything may be meant so, as in clustering."""
    return any(roles_in(each) == {"train"} for each in (loader.written, loader.origin) if each)


def _are_alike(first: Drawn, second: Drawn) -> bool:
    """They have one dataset, or datasets that the same code makes."""
    if first.unread != second.unread:
        return False
    if first.dataset is second.dataset:
        return True
    one, other = (each.origin if _is_a_name(each.written) else each.written for each in (first, second))
    if one is None or other is None or one == other or first.at.callers != second.at.callers:
        return False
    return tokens(one) == tokens(other) and roles_in(one) == {"train"}


def _is_a_name(written: Site) -> bool:
    return bool(name_of(written) or attribute_of(written))
