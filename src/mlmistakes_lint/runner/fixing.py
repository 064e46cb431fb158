"""Makes in memory the fixes that a run offers, and then those that it offers once they are made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mlmistakes_lint.findings import Edit, Finding, Report
from mlmistakes_lint.runner.run import Run
from mlmistakes_lint.runner.workers import on_big_stack
from mlmistakes_lint.sources.edits import EditError, apply_edits
from mlmistakes_lint.sources.source import SkippedSource, Source, SourceError, source_from_bytes

_MOST_ROUNDS = 20
"""A plug-in's fixes may never come to an end."""


@dataclass(slots=True)
class Change:
    """One file's bytes before and after its fixes."""

    path: Path
    before: bytes
    after: bytes
    fixes: int = 0


def fix(run: Run, wanted: Callable[[Report], Report]) -> tuple[Run, list[Change]]:
    """The run after fixing, and the changes, which are not written. `wanted` picks the findings to fix."""
    changes: dict[Path, Change] = {}
    for _ in range(_MOST_ROUNDS):
        edited: dict[Path, Source] = {}
        for path, findings in _by_file(wanted(run.report()).findings).items():
            old = run.read(path)
            new, count = on_big_stack(partial(_fixed, old, _apart(findings)))
            if new.data != old.data:
                edited[path] = new
                change = changes.setdefault(path, Change(path, old.data or b"", b""))
                change.after = new.data or b""
                change.fixes += count
        if not edited:
            break
        run = run.after(edited)
    return run, [changes[path] for path in sorted(changes) if changes[path].after != changes[path].before]


def _by_file(findings: Iterable[Finding]) -> dict[Path, list[Finding]]:
    fixable: dict[Path, list[Finding]] = {}
    for finding in findings:
        if finding.fix:
            fixable.setdefault(Path(finding.location.path), []).append(finding)
    return fixable


def _fixed(source: Source, findings: Sequence[Finding]) -> tuple[Source, int]:
    """The file with these fixes, and their number. A faulty one that breaks the syntax is left out."""
    try:
        edits = [edit for finding in findings for edit in _edits(finding)]
        edited = source_from_bytes(source.path, apply_edits(source, edits))
        if not (faults := _faults(edited)) or faults <= _faults(source):
            return edited, len(findings)
    except (EditError, SourceError, SkippedSource):
        pass
    if len(findings) == 1:
        return source, 0
    half = len(findings) // 2
    later, count = _fixed(source, findings[half:])
    return (later, count) if count else _fixed(source, findings[:half])


def _faults(source: Source) -> int:
    from mlmistakes_lint.sources.parsing.parse import parse

    return len(parse(source, to_run=False).errors)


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
