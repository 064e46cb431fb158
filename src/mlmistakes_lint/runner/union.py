"""From the outcomes of many walks to one list of findings."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path

from mlmistakes_lint.findings import CONFIDENCES, LEVELS, Finding
from mlmistakes_lint.project.errors import SettingsError
from mlmistakes_lint.runner.checker import Checker
from mlmistakes_lint.runner.entry import plain_finding
from mlmistakes_lint.runner.outcome import Outcome
from mlmistakes_lint.runner.registry import UNUSED_SUPPRESSION
from mlmistakes_lint.runner.selection import Selection, find_rule
from mlmistakes_lint.sources.suppressions import Ignore


def shown(outcomes: Mapping[Path, Outcome], named: Set[Path], checker: Checker) -> tuple[Finding, ...]:
    """All that the settings and the ignore comments leave, in the order of the text."""
    found, comments = by_file(outcomes, named), Comments(outcomes)
    findings: list[Finding] = []
    for path in found.keys() | (comments.by_file.keys() & named):
        if is_reported(path, named, checker):
            complete = path in named and not outcomes.get(path, Outcome()).failed
            selection = checker.selection(checker.workspace.project_of(path))
            left = reported(path, found.get(path, ()), comments, selection, complete)
            # Only the files that were named are ever rewritten.
            findings += left if path in named else [replace(each, fix=None) for each in left]
    return tuple(sorted(findings, key=_position))


def is_reported(path: Path, named: Collection[Path], checker: Checker) -> bool:
    return path in named or not checker.workspace.is_left_out(path)


def _position(finding: Finding) -> tuple[object, ...]:
    at, region = finding.location, finding.location.region
    return at.path, at.cell or 0, region.line, region.column, finding.code, region.end_line, region.end_column


def by_file(outcomes: Mapping[Path, Outcome], named: Collection[Path]) -> dict[Path, list[Finding]]:
    """One finding for each rule and location: the surest and gravest, then that of the file's own walk.

    It stands for all that the others at its location stood for.
    """
    names = {str(path) for path in named}
    ranked = [
        (_weakness(finding), str(entry) != finding.location.path, str(entry), finding)
        for entry, outcome in outcomes.items()
        for finding in outcome.findings
        if entry in named or any(place.location.path in names for place in finding.places)
    ]
    chosen: dict[str, dict[object, Finding]] = {}
    for *_, finding in sorted(ranked, key=lambda item: item[:3]):
        where = finding.location
        in_file, key = chosen.setdefault(where.path, {}), (finding.rule, where.cell, where.region)
        first = in_file.setdefault(key, finding)
        if finding.stands_for != first.stands_for:
            in_file[key] = replace(first, stands_for=(*dict.fromkeys(first.stands_for + finding.stands_for),))
    return {Path(path): list(findings.values()) for path, findings in chosen.items()}


def _weakness(finding: Finding) -> tuple[int, int]:
    return -CONFIDENCES.index(finding.confidence), -LEVELS.index(finding.severity)


class Comments:
    """The ignore comments that a run has seen, and what each silences."""

    def __init__(self, outcomes: Mapping[Path, Outcome]) -> None:
        self.by_file: dict[Path, list[Ignore]] = {}
        self._by_line: dict[tuple[str, int | None], list[Ignore]] = {}
        """Those for a whole file stand under the line None."""
        for ignore in dict.fromkeys(ignore for outcome in outcomes.values() for ignore in outcome.ignores):
            path, reach = ignore.location.path, ignore.statement
            self.by_file.setdefault(Path(path), []).append(ignore)
            if ignore.whole_file:
                self._by_line.setdefault((path, None), []).append(ignore)
            elif reach:
                for line in range(reach.line, reach.end_line + 1):
                    self._by_line.setdefault((path, line), []).append(ignore)
        findings = (finding for outcome in outcomes.values() for finding in outcome.findings)
        self._used = {use for finding in findings for use in self.silencing(finding)}

    def silencing(self, finding: Finding) -> list[tuple[Ignore, str]]:
        """Each comment, with the word in it, that silences the finding at any of its places."""
        return [
            (ignore, name)
            for where in (place.location for place in finding.places)
            for line in (None, where.region.line)
            for ignore in self._by_line.get((where.path, line), ())
            for name in ignore.names
            if name.lower() in (finding.rule, finding.code.lower()) and ignore.covers(where)
        ]

    def faults(self, ignore: Ignore, selection: Selection) -> Iterator[str]:
        """Why the comment cannot work and, if the selection asks, what it names in vain."""
        if not ignore.names:
            yield "This comment names no rule, so it silences nothing; write `ignore[rule-name]`."
        elif ignore.is_misplaced:
            yield "On a line of its own this comment silences nothing; move it to the end of its statement."
        judged = selection.names - {UNUSED_SUPPRESSION} if selection.wants_unused else ()
        for name in dict.fromkeys(ignore.names):
            try:
                rule = find_rule(name)
            except SettingsError as error:
                yield f"This comment names an {error}{'' if str(error).endswith('?') else '.'}"
                continue
            if rule.name in judged and not ignore.is_misplaced and (ignore, name) not in self._used:
                yield f"There is no `{rule.name}` finding here to silence; take it out of the comment."


def reported(
    path: Path, findings: Sequence[Finding], comments: Comments, selection: Selection, complete: bool
) -> list[Finding]:
    """One file's findings, less those silenced. If its findings are `complete`, its comments are judged."""
    found = list(findings)
    if complete and UNUSED_SUPPRESSION in selection.names:
        for ignore in comments.by_file.get(path, ()):
            if faults := " ".join(comments.faults(ignore, selection)):
                found.append(plain_finding(find_rule(UNUSED_SUPPRESSION), faults, ignore.location))
    return [each for each in found if selection.reports(each, path) and not comments.silencing(each)]
