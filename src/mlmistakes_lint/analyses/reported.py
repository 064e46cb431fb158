"""The figure that a notebook has stored for a score."""

import re
from functools import lru_cache
from typing import NamedTuple

from mlmistakes_lint.events.models import Score

SUSPICIOUS_SCORE = 0.99

_MEASURING = re.compile(r"(?:score|_error|_loss|\.evaluate|classification_report)\(")
_FIGURE = re.compile(r"(?<![\w.=-])(?<!± )(?<!\+/- )(\d{1,3}\.\d*)(?![\w.-])( ?%)?")
_OTHER_FIGURES = re.compile(r"loss|error|epoch|time|sec|std|mse|mae|warning|param|[{]|\.py\b", re.IGNORECASE)
_REPORT_TOTAL = re.compile(r"^ *accuracy +(\d\.\d+) +\d+$", re.MULTILINE)


class Figure(NamedTuple):
    text: str
    value: float


def reported(score: Score) -> Figure | None:
    """What the score's cell printed for it. Where that is not plain, the lowest figure that it could be."""
    site = score.at.callers[0] if score.at.callers else score.site
    cell = site.block.cell
    if not cell.output or score.by == "training" or not _is_perfect_at_one(score):
        return None
    if score.call and (score.call.last_name in ("evaluate", "fit") or not _counts_up(score)):
        return None
    if score.metric == "classification_report":
        figures = [Figure(text, float(text)) for text in _REPORT_TOTAL.findall(cell.output)]
        return min(figures, key=lambda figure: figure.value, default=None)
    found = _printed(cell.output)
    calls = [cell.table.position(match.end()) for match in _MEASURING.finditer(cell.text)]
    if len(found) == len(calls) > 1 and site == score.site and not score.at.loops:
        region = site.location.region
        inside = (region.line, region.column), (region.end_line, region.end_column)
        own = [each for each, at in zip(found, calls, strict=True) if inside[0] < at <= inside[1]]
        found = own[-1:]
    figures = [figure for line, figure in found if not _OTHER_FIGURES.search(line)]
    lowest = min(figures, key=lambda figure: figure.value, default=None)
    return lowest if lowest and lowest.value <= 1 else None


@lru_cache(maxsize=8)
def _printed(output: str) -> list[tuple[str, Figure]]:
    """Each figure with its line. A long log is read once for all the scores of its cell."""
    lines = output.partition("precision    recall")[0].split("\n")
    return [(line, figure) for line in lines for figure in _figures(line)]


def _is_perfect_at_one(score: Score) -> bool:
    """A precision or a recall of one says little, since either can be bought with the other."""
    if score.spec and score.spec.better != "unknown":
        return score.spec.better == "higher" and not score.metric.startswith(("precision", "recall"))
    return score.metric in ("score", "classification_report")


def _counts_up(score: Score) -> bool:
    """Cross-validation may have been asked for an error."""
    scoring = score.call.constant(None, "scoring") if score.call else None
    return scoring is None or (isinstance(scoring, str) and not scoring.startswith("neg_"))


def _figures(line: str) -> list[Figure]:
    figures = []
    for digits, percent in _FIGURE.findall(line):
        in_hundredths = percent or (50 < float(digits) <= 100 and "acc" in line.lower())
        text = (digits[:6] if digits[-1] != "." else digits + "0") + percent.strip()
        figures.append(Figure(text, float(digits) / (100 if in_hundredths else 1)))
    return figures
