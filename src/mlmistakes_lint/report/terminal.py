"""The `rich` format: each finding with its code frames, then a summary."""

from collections import Counter
from collections.abc import Iterator
from typing import TextIO

from mlmistakes_lint.findings import LEVELS, Finding, Report
from mlmistakes_lint.report import Summary
from mlmistakes_lint.report.frames import frames
from mlmistakes_lint.report.screen import LEVEL_COLOURS, Line, Screen, Span, with_code
from mlmistakes_lint.report.text import counted, place, printable


def write_rich(report: Report, stream: TextIO, summary: Summary) -> None:
    screen = Screen(stream)
    for finding in report.findings:
        screen.write(_finding(finding, screen))
    screen.write(_summary(report, summary))


def _finding(finding: Finding, screen: Screen) -> Iterator[Line]:
    colour = LEVEL_COLOURS[finding.severity]
    yield [
        (f"{finding.severity} {finding.code}", f"bold {colour}"),
        (f" {finding.rule}", "bold"),
        (" at ", "dim"),
        (printable(place(finding.location)), "blue"),
    ]
    for line in with_code(screen.wrap(printable(finding.message), 2)):
        yield [("  ", ""), *line]
    yield from frames(finding, colour, screen)
    yield []


def _summary(report: Report, summary: Summary) -> Iterator[Line]:
    levels = Counter(finding.severity for finding in report.findings)
    unchecked = len({notice.path for notice in report.notices if notice.fatal})
    found: list[Span] = []
    for level in reversed(LEVELS):
        if levels[level]:
            found += [(", " if found else "Found ", "")]
            found += [(counted(levels[level], level), f"bold {LEVEL_COLOURS[level]}")]
    if not found:
        found = [(f"No {'new ' if summary.baselined else ''}findings", "" if unchecked else "bold green")]
    yield [*found, (f" in {counted(report.files, 'file')}.", "")]

    if unchecked:
        yield [(f"{counted(unchecked, 'file')} could not be checked.", "bold red")]
    if summary.fixed:
        yield [(f"Fixed {counted(summary.fixed, 'finding')}.", "green")]
    if fixable := sum(finding.fix is not None for finding in report.findings):
        yield [(f"{fixable:,} can be repaired with --fix (--diff shows how).", "")]
    if summary.baselined:
        yield [(f"The baseline hides {counted(summary.baselined, 'known finding')}.", "dim")]
    if summary.stale:
        yield [(f"{summary.stale:,} stale in the baseline: --write-baseline removes them.", "yellow")]
    if report.findings:
        yield [(f"To read about a rule: mlmistakes-lint rule {report.findings[0].rule}", "dim")]
