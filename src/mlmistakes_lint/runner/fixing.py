"""Applies fixes in memory, round after round, keeping only those that a new check bears out."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlmistakes_lint.findings import Edit, Finding, Report
from mlmistakes_lint.runner.run import Run
from mlmistakes_lint.sources.edits import EditError, apply_edits
from mlmistakes_lint.sources.source import SkippedSource, Source, SourceError, source_from_bytes

_MOST_VERSIONS = 1_000


@dataclass(slots=True)
class Change:
    """One file's bytes before and after its fixes."""

    path: Path
    before: bytes
    after: bytes
    fixes: int = 0


@dataclass(frozen=True, slots=True)
class _Proposal:
    old: Source
    new: Source
    findings: Sequence[Finding]


@dataclass(slots=True)
class _Attempts:
    """What has been tried on one file."""

    at_once: int | None = None
    """Halved after each failure, until the fix at fault stands alone."""
    rejected: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many findings of each rule and statement to pass over. Positions would move with each fix."""
    may_retry: bool = False
    versions: set[str] = field(default_factory=set)
    """Two fixes that undo each other must not go on for ever."""

    def next_batch(self, findings: Sequence[Finding]) -> list[Finding]:
        to_pass = self.rejected.copy()
        untried = []
        for finding in findings:
            to_pass[finding.rule, finding.statement] -= 1
            if to_pass[finding.rule, finding.statement] < 0:
                untried.append(finding)
        if not untried and self.may_retry:
            # What failed before the other fixes were made may hold now.
            self.rejected.clear()
            self.may_retry = False
            untried = list(findings)
        return _apart(untried)[: self.at_once]

    def succeeded(self) -> None:
        self.may_retry = bool(self.rejected)
        self.at_once = self.at_once and 2 * self.at_once

    def failed(self, batch: Sequence[Finding]) -> None:
        if len(batch) == 1:
            self.rejected[batch[0].rule, batch[0].statement] += 1
        self.at_once = max(1, len(batch) // 2)


def fix(run: Run, wanted: Callable[[Report], Report]) -> tuple[Run, list[Change]]:
    """The run after fixing, and the changes, which are not written. `wanted` picks the findings to fix."""
    changes: dict[Path, Change] = {}
    attempts: dict[Path, _Attempts] = {}
    while proposals := _propose(run, wanted(run.report()).findings, attempts):
        trial = run.after({each.old.path: each.new for each in proposals})
        undone = {}
        for proposal in proposals:
            path = proposal.old.path
            if _is_borne_out(proposal, run, trial):
                attempts[path].succeeded()
                change = changes.setdefault(path, Change(path, proposal.old.data or b"", b""))
                change.after = proposal.new.data or b""
                change.fixes += len(proposal.findings)
            else:
                undone[path] = proposal.old
                attempts[path].failed(proposal.findings)
        if len(undone) < len(proposals):
            run = trial.after(undone) if undone else trial
    return run, [changes[path] for path in sorted(changes)]


def _propose(run: Run, findings: Iterable[Finding], attempts: dict[Path, _Attempts]) -> list[_Proposal]:
    fixable: dict[Path, list[Finding]] = {}
    for finding in findings:
        if finding.fix and finding.fix.edits:
            path = Path(finding.fix.edits[0].location.path)
            if path in run.files and all(edit.location.path == str(path) for edit in finding.fix.edits):
                fixable.setdefault(path, []).append(finding)
    proposals = []
    busy: set[Path] = set()
    for path, candidates in fixable.items():
        # No walk may see two changed files at once, or it would not show which of them is at fault.
        readers = run.readers(path)
        if busy.isdisjoint(readers) and (
            proposal := _proposal(run, path, candidates, attempts.setdefault(path, _Attempts()))
        ):
            proposals.append(proposal)
            busy.update(readers)
    return proposals


def _proposal(run: Run, path: Path, candidates: Sequence[Finding], tried: _Attempts) -> _Proposal | None:
    while len(tried.versions) < _MOST_VERSIONS and (batch := tried.next_batch(candidates)):
        try:
            source = run.read(path)
            tried.versions.add(source.digest)
            edited = source_from_bytes(path, apply_edits(source, [e for each in batch for e in _edits(each)]))
            if edited.digest not in tried.versions:
                return _Proposal(source, edited, batch)
        except (EditError, SourceError, SkippedSource):
            pass
        tried.failed(batch)
    return None


def _edits(finding: Finding) -> Sequence[Edit]:
    return finding.fix.edits if finding.fix else ()


def _apart(findings: Iterable[Finding]) -> list[Finding]:
    """The first findings whose fixes touch different lines."""
    taken: set[tuple[int | None, int]] = set()
    chosen = []
    for finding in findings:
        places = (edit.location for edit in _edits(finding))
        lines = {(at.cell, line) for at in places for line in range(at.region.line, at.region.end_line + 1)}
        if taken.isdisjoint(lines):
            taken |= lines
            chosen.append(finding)
    return chosen


def _is_borne_out(proposal: _Proposal, before: Run, after: Run) -> bool:
    """Whether the findings are gone, and no error, syntax error or failure came in their place."""
    entries = {proposal.old.path, *before.readers(proposal.old.path)}
    old, new = (_tally(run, entries) for run in (before, after))
    meant = Counter((finding.location.path, finding.rule, finding.severity) for finding in proposal.findings)
    stayed = any(new[kind] > old[kind] - count for kind, count in meant.items())
    gained = any(level == "error" for _, _, level in new - old)
    return not (stayed or gained or any(after.outcomes[entry].failed for entry in entries))


def _tally(run: Run, entries: Iterable[Path]) -> Counter[tuple[str, str, str]]:
    """How many findings of each file, rule and level these walks gave, silenced or not."""
    outcomes = (run.outcomes[entry] for entry in entries if entry in run.outcomes)
    distinct = {(f.location, f.rule, f.severity) for outcome in outcomes for f in outcome.findings}
    return Counter((location.path, rule, level) for location, rule, level in distinct)
