"""Reporters: each prints a finished `Report` in one format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from mlmistakes_lint.findings import Report
    from mlmistakes_lint.rule import Rule

FORMATS = ("rich", "concise", "json", "sarif", "github", "gitlab")
STATISTICS_FORMATS = ("rich", "concise", "json")


@dataclass(frozen=True, slots=True)
class Summary:
    """What a run did besides finding things."""

    fixed: int = 0
    baselined: int = 0
    stale: int = 0
    """Findings that the baseline lists and that no longer occur."""


def write(report: Report, format: str, rules: Sequence[type[Rule]], stream: TextIO, summary: Summary) -> None:
    """Print `report` in one of `FORMATS`. `rules` are the rules that ran."""
    match format:
        case "rich":
            from mlmistakes_lint.report.terminal import write_rich

            write_rich(report, stream, summary)
        case "concise":
            from mlmistakes_lint.report.lines import write_concise

            write_concise(report, stream)
        case "github":
            from mlmistakes_lint.report.lines import write_github

            write_github(report, stream)
        case "json":
            from mlmistakes_lint.report.documents import write_json

            write_json(report, stream, summary)
        case "gitlab":
            from mlmistakes_lint.report.documents import write_gitlab

            write_gitlab(report, stream)
        case "sarif":
            from mlmistakes_lint.report.sarif import write_sarif

            write_sarif(report, rules, stream)
        case _:
            raise ValueError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
