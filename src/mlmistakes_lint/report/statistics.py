"""`--statistics`: the number of findings of each rule."""

from typing import TextIO

from mlmistakes_lint.findings import Finding, Report
from mlmistakes_lint.report import Summary
from mlmistakes_lint.report.documents import dump
from mlmistakes_lint.report.screen import LEVEL_COLOURS, Screen
from mlmistakes_lint.report.terminal import summary_lines


def write_statistics(report: Report, format: str, stream: TextIO, summary: Summary) -> None:
    """The commonest rule first. `format` is one of `STATISTICS_FORMATS`."""
    by_code: dict[str, list[Finding]] = {}
    for finding in report.findings:
        by_code.setdefault(finding.code, []).append(finding)
    groups = sorted(by_code.values(), key=lambda group: (-len(group), group[0].code))
    rows = [(group[0], len(group), sum(each.fix is not None for each in group)) for group in groups]
    if format == "json":
        listed = [
            {
                "code": one.code,
                "name": one.rule,
                "count": count,
                "fixable": fixes == count,
                "fixable_count": fixes,
            }
            for one, count, fixes in rows
        ]
        dump(listed, stream)
        return
    screen = Screen(stream)
    screen.write(
        [
            (f"{count:>{len(str(rows[0][1]))}}\t", "bold"),
            (f"{one.code}\t", f"bold {LEVEL_COLOURS[one.severity]}"),
            (f"[{'*' if fixes == count else '-' if fixes else ' '}] {one.rule}", ""),
        ]
        for one, count, fixes in rows
    )
    screen.write(summary_lines(report, summary))
    if fixable := sum(fixes for *_, fixes in rows):
        screen.write([[(f"{fixable:,} can be repaired with --fix: all of a rule [*], or some [-].", "")]])
