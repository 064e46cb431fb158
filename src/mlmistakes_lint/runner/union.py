"""From the outcomes of many walks to one list of findings."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from mlmistakes_lint.findings import CONFIDENCES, LEVELS, Finding, Location
from mlmistakes_lint.project.settings import SettingsError
from mlmistakes_lint.runner.entry import plain_finding
from mlmistakes_lint.runner.outcome import Outcome
from mlmistakes_lint.runner.registry import UNUSED_SUPPRESSION
from mlmistakes_lint.runner.selection import Selection, find_rule
from mlmistakes_lint.sources.suppressions import Ignore


def by_file(outcomes: Mapping[Path, Outcome], named: Collection[Path]) -> dict[Path, list[Finding]]:
    """One finding for each rule and location: the surest and gravest, then that of the file's own walk."""
    names = {str(path) for path in named}
    ranked = [
        (_weakness(finding), str(entry) != finding.location.path, str(entry), finding)
        for entry, outcome in outcomes.items()
        for finding in outcome.findings
        if entry in named or finding.location.path in names
    ]
    chosen: dict[str, dict[object, Finding]] = {}
    for *_, finding in sorted(ranked, key=lambda item: item[:3]):
        where = finding.location
        chosen.setdefault(where.path, {}).setdefault((finding.rule, where.cell, where.region), finding)
    return {Path(path): list(findings.values()) for path, findings in chosen.items()}


def _weakness(finding: Finding) -> tuple[int, int]:
    return -CONFIDENCES.index(finding.confidence), -LEVELS.index(finding.severity)


def ignores_by_file(outcomes: Mapping[Path, Outcome]) -> dict[Path, list[Ignore]]:
    found: dict[str, dict[Ignore, None]] = {}
    for outcome in outcomes.values():
        for ignore in outcome.ignores:
            found.setdefault(ignore.location.path, {})[ignore] = None
    return {Path(path): list(ignores) for path, ignores in found.items()}


def reported(
    path: Path, findings: Sequence[Finding], ignores: Sequence[Ignore], selection: Selection, complete: bool
) -> list[Finding]:
    """One file's findings, less those silenced. If its findings are `complete`, its comments are judged."""
    near = _index(ignores)
    used: set[tuple[Ignore, str]] = set()

    def stands(finding: Finding) -> bool:
        words = (finding.rule, finding.code.lower())
        silencing = {
            (ignore, name)
            for ignore in near(finding.location)
            for name in ignore.names
            if name.lower() in words and ignore.covers(finding.location)
        }
        used.update(silencing)
        return not silencing and selection.reports(finding, path)

    kept = list(filter(stands, findings))
    if complete and UNUSED_SUPPRESSION in selection.names:
        for ignore in ignores:
            if faults := list(_faults(ignore, used, selection)):
                finding = plain_finding(find_rule(UNUSED_SUPPRESSION), " ".join(faults), ignore.location)
                kept += filter(stands, [finding])
    return kept


def _index(ignores: Sequence[Ignore]) -> Callable[[Location], list[Ignore]]:
    """Gives the comments that may reach a location."""
    everywhere = [ignore for ignore in ignores if ignore.whole_file]
    by_line: dict[tuple[int | None, int], list[Ignore]] = {}
    for ignore in ignores:
        if ignore.statement:
            for line in range(ignore.statement.line, ignore.statement.end_line + 1):
                by_line.setdefault((ignore.location.cell, line), []).append(ignore)
    return lambda location: everywhere + by_line.get((location.cell, location.region.line), [])


def _faults(ignore: Ignore, used: Collection[tuple[Ignore, str]], selection: Selection) -> Iterator[str]:
    if not ignore.names:
        yield "This comment names no rule, so it silences nothing; write `ignore[rule-name]`."
    for name in dict.fromkeys(ignore.names):
        try:
            rule = find_rule(name)
        except SettingsError as error:
            yield f"This comment names an {error}{'' if str(error).endswith('?') else '.'}"
            continue
        if rule.name in selection.names - {UNUSED_SUPPRESSION} and (ignore, name) not in used:
            yield f"There is no `{rule.name}` finding here to silence; take it out of the comment."
