"""Counts the models of a run. A model is a place, however many walks reach it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlmistakes_lint.findings import Finding, Region
from mlmistakes_lint.runner.registry import UNTRACED_MODEL

if TYPE_CHECKING:
    from mlmistakes_lint.events.log import Flow
    from mlmistakes_lint.runner.outcome import Outcome

Spot = tuple[str, int | None, int, int, int, int]
"""A path, a cell, and a region's four numbers."""


class Sighting(NamedTuple):
    """What one walk saw of a place that trains a model."""

    spot: Spot
    is_judged: bool
    is_traced: bool


def sightings(flow: Flow) -> list[Sighting]:
    from mlmistakes_lint.analyses.coverage import trainings

    return [
        Sighting(
            _spot(str(each.site.path), each.site.block.cell.number, each.site.region),
            each.is_judged,
            not each.end,
        )
        for each in trainings(flow)
    ]


def _spot(path: str, cell: int | None, region: Region) -> Spot:
    return path, cell, region.line, region.column, region.end_line, region.end_column


def is_refuted(finding: Finding, traced: Mapping[Spot, bool]) -> bool:
    """Whether one walk calls a model untraced that another has followed to its score."""
    at = finding.location
    return finding.rule == UNTRACED_MODEL and traced.get(_spot(at.path, at.cell, at.region), False)


def traced_spots(outcomes: Mapping[Path, Outcome], named: Collection[Path]) -> dict[Spot, bool]:
    """For each model that a named file holds or leads to, whether it is traced.

    The script that trains it may leave the judging to another, so only walks that saw it judged have a say.
    """
    names = {str(path) for path in named}
    verdicts: dict[Spot, list[bool]] = {}
    wanted: set[Spot] = set()
    for entry, outcome in outcomes.items():
        for spot, is_judged, is_traced in outcome.models:
            verdicts.setdefault(spot, []).extend([is_traced] if is_judged else [])
            if entry in named or spot[0] in names:
                wanted.add(spot)
    return {spot: bool(verdicts[spot]) and all(verdicts[spot]) for spot in wanted}
