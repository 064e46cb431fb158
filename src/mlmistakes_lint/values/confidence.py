"""What a fact rests on, where that is more than data flow and the models of libraries."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from mlmistakes_lint.findings import CONFIDENCES, Confidence

if TYPE_CHECKING:
    from mlmistakes_lint.sources.positions.site import Site


class Guess(NamedTuple):
    """Something that is assumed at one place. A finding that rests on it is no surer than it is."""

    site: Site
    what: str
    """The assumption, in words that follow "assumed:" in a trace."""
    confidence: Confidence = "medium"


Basis = tuple[Guess, ...]
"""The guesses that something rests on; empty for what is known."""


def confidence_of(basis: Iterable[Guess]) -> Confidence:
    """That of the weakest guess."""
    return min((guess.confidence for guess in basis), key=CONFIDENCES.index, default="high")
