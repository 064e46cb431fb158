"""Turns places in the runs of cells into places in the cells that the user sees."""

import os
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mlmistakes_lint.findings import Finding, Location, Report
from mlmistakes_lint.ipython.history import Execution, History
from mlmistakes_lint.runner.run import finished, relocated, shown


class Key(NamedTuple):
    """The identity of a finding, which outlasts a new run of its cell."""

    home: Hashable
    """That of its cell, or the path of its file."""
    rule: str
    statement: str
    copy: int


class Places:
    def __init__(self, notebook: Path, runs: list[Execution], history: History) -> None:
        self._path = shown(notebook)
        self._runs = {run.cell.number: run for run in runs}
        self._latest = history.latest

    def is_latest(self, number: int | None) -> bool:
        return self._runs[number] is self._latest[self._runs[number].identity]

    def as_seen(self, report: Report) -> tuple[Report, list[Key]]:
        report = finished(report)
        findings = dict(self._standing(report.findings))
        notices = (replace(each, path="") if each.path == self._path else each for each in report.notices)
        return Report(1, tuple(findings.values()), tuple(notices)), list(findings)

    def _standing(self, findings: tuple[Finding, ...]) -> Iterator[tuple[Key, Finding]]:
        """Those that no edit has outdated. Two runs of one cell give the same keys."""
        copies: Counter[Hashable] = Counter()
        for finding in findings:
            at = finding.location
            if self._is_edited(at) or any(self._is_rewritten(step.location) for step in finding.trace):
                continue
            copy = at.path, at.cell, finding.rule, finding.statement
            copies[copy] += 1
            home = self._runs[at.cell].identity if at.path == self._path else os.path.abspath(at.path)
            yield Key(home, finding.rule, finding.statement, copies[copy]), relocated(finding, self._moved)

    def _now(self, location: Location) -> Execution:
        """The last run of its cell that came as far."""
        run = self._runs[location.cell]
        now = self._latest[run.identity]
        if now is run or now.is_complete or now.cell.text.count("\n") >= location.region.line:
            return now
        return now.last_complete or now

    def _is_edited(self, location: Location) -> bool:
        return location.path == self._path and self._now(location).text != self._runs[location.cell].text

    def _is_rewritten(self, location: Location) -> bool:
        return self._is_edited(location) and not all(
            line in self._now(location).text for line in location.lines
        )

    def _moved(self, location: Location) -> Location:
        if location.path != self._path:
            return location
        number = location.cell if self._is_edited(location) else self._now(location).cell.number
        return replace(location, path="", cell=number)
