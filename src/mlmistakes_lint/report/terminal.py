"""The `rich` format: each mistake with its code frames, then a summary."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from mlmistakes_lint.findings import LEVELS, Finding, Report
from mlmistakes_lint.report import Summary
from mlmistakes_lint.report.frames import frames
from mlmistakes_lint.report.screen import LEVEL_COLOURS, Line, Screen, Span, with_code
from mlmistakes_lint.report.text import code_at, counted, doubt, place, printable
from mlmistakes_lint.runner.registry import UNTRACED_MODEL

_PARTICULARS = re.compile(r"`[^`]*`(?:(?:,| and| or) `[^`]*`)*|\d+")


def write_rich(report: Report, stream: TextIO, summary: Summary) -> None:
    screen = Screen(stream)
    screen.write(mistake_lines(report.findings, screen))
    screen.write(summary_lines(report, summary))
    screen.write(next_steps(report))


def mistakes(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The findings of each file that tell one story, and differ only in the code and numbers they quote."""
    groups: dict[object, list[Finding]] = {}
    for each in findings:
        story = _PARTICULARS.sub("", each.message)
        key = each.location.path, each.rule, each.severity, each.confidence, story
        groups.setdefault(key, []).append(each)
    return list(groups.values())


def mistake_lines(findings: Iterable[Finding], screen: Screen, *, traced: bool = True) -> Iterator[Line]:
    for first, *others in mistakes(findings):
        yield from finding_lines(first, screen, traced=traced)
        yield from _other_places(others, screen)
        yield []


def finding_lines(finding: Finding, screen: Screen, *, traced: bool = True) -> Iterator[Line]:
    colour = LEVEL_COLOURS[finding.severity]
    yield [
        (f"{finding.severity} {finding.code}", f"bold {colour}"),
        (f" {finding.rule}", "bold"),
        (f"{doubt(finding)} at ", "dim"),
        (printable(place(finding.location)), "blue"),
    ]
    for line in with_code(screen.wrap(printable(finding.message), 2)):
        yield [("  ", ""), *line]
    if traced:
        yield from frames(finding, colour, screen)


def _other_places(others: Sequence[Finding], screen: Screen) -> Iterator[Line]:
    if others:
        yield [(f"  The same at {counted(len(others), 'other place')}:", "")]
    for other in others:
        where = f"    {printable(place(other.location))}  "
        code = printable(code_at(other.location, max((screen.width or 120) - len(where), 20)))
        yield [(where, "blue"), (code, "")]


def summary_lines(report: Report, summary: Summary, scope: str = "") -> Iterator[Line]:
    """`scope` says what was checked, if that is not files."""
    levels = Counter(finding.severity for finding in report.findings)
    unchecked = len({notice.path for notice in report.notices if notice.fatal})
    found: list[Span] = []
    for level in reversed(LEVELS):
        if levels[level]:
            found += [(", " if found else "Found ", "")]
            found += [(counted(levels[level], level), f"bold {LEVEL_COLOURS[level]}")]
    if not found:
        found = [(f"No {'new ' if summary.baselined else ''}findings", "" if unchecked else "bold green")]
    yield [*found, (f" in {scope or counted(report.files, 'file')}.", "")]
    if (models := report.models).found:
        hint = f" `--extend-select untraced-model` tells why {'not the rest' if models.traced else 'not'}."
        is_told = models.traced == models.found or any(
            each.rule == UNTRACED_MODEL for each in report.findings
        )
        yield [
            (f"Traced {models.traced:,} of {counted(models.found, 'model')}.", ""),
            ("" if is_told else hint, "dim"),
        ]
    if unchecked:
        yield [(f"{counted(unchecked, 'file')} could not be checked.", "bold red")]
    if summary.fixed:
        yield [(f"Fixed {counted(summary.fixed, 'finding')}.", "green")]
    if summary.baselined:
        yield [(f"The baseline hides {counted(summary.baselined, 'known finding')}.", "dim")]
    if summary.stale:
        yield [(f"{summary.stale:,} stale in the baseline: --write-baseline removes them.", "yellow")]


def next_steps(report: Report) -> Iterator[Line]:
    """What else the command line can do about the report."""
    if fixable := sum(finding.fix is not None for finding in report.findings):
        yield [(f"{fixable:,} can be repaired with --fix (--diff shows how).", "")]
    if report.findings:
        yield [(f"To read about a rule: mlmistakes-lint rule {report.findings[0].rule}", "dim")]
