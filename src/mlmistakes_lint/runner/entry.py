"""Checking one file: parse it, walk it, and let each rule judge the record."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from mlmistakes_lint.findings import Finding, Location, Notice
from mlmistakes_lint.heuristics.programs import is_placeholder
from mlmistakes_lint.project.index.entries import Calls, Entries
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.rule import Option, Rule
from mlmistakes_lint.runner.gate import findings_of
from mlmistakes_lint.runner.outcome import Job, Outcome
from mlmistakes_lint.runner.registry import SYNTAX_ERROR
from mlmistakes_lint.runner.selection import Selection, find_rule
from mlmistakes_lint.runner.tally import Sighting, sightings
from mlmistakes_lint.sources.source import SkippedSource, Source, SourceError
from mlmistakes_lint.sources.suppressions import find_ignores

if TYPE_CHECKING:
    from mlmistakes_lint.events.log import Flow
    from mlmistakes_lint.sources.parsing.parse import Parsed


class DataKeys(tuple[str, ...]):
    """The keys of the setting `data-files` that a walk used."""


Result = Finding | Notice | Calls | Sighting | DataKeys


def check_file(job: Job, project: Project, selection: Selection, after_parse: Callable[[], None]) -> Outcome:
    """Call it on the big stack."""
    return outcome_of(job.path, project, _results(job, project, selection, after_parse))


def outcome_of(path: Path, project: Project, results: Iterator[Result]) -> Outcome:
    """Whatever goes wrong while they are worked out becomes a notice."""
    calls, data_keys = Calls(), DataKeys()
    findings: list[Finding] = []
    notices: list[Notice] = []
    models: list[Sighting] = []
    with project.recording() as dependencies:
        try:
            for result in results:
                if isinstance(result, Finding):
                    findings.append(result)
                elif isinstance(result, Calls):
                    calls = result
                elif isinstance(result, DataKeys):
                    data_keys = result
                elif isinstance(result, Sighting):
                    models.append(result)
                else:
                    notices.append(result)
        except Exception as error:
            notices.append(notice_of(path, error))
        places = sorted({path, *(Path(at.location.path) for each in findings for at in each.places)})
        sources = filter(None, map(project.source, places))
        ignores = tuple(ignore for source in sources for ignore in find_ignores(source))
    return Outcome(tuple(findings), ignores, tuple(notices), dependencies, calls, tuple(models), data_keys)


def notice_of(path: Path, error: BaseException, culprit: str = "internal error") -> Notice:
    match error:
        case SkippedSource():
            return Notice(str(path), f"skipped: {error}")
        case SourceError():
            return Notice(str(path), str(error), fatal=True)
        case RecursionError():
            return Notice(str(path), "nested too deeply to check", fatal=True)
        case MemoryError():
            return Notice(str(path), "too large to check in the memory available", fatal=True)
    return Notice(str(path), f"{culprit}: {type(error).__name__}: {error}{_origin(error)}", fatal=True)


def plain_finding(rule: type[Rule], message: str, location: Location) -> Finding:
    """A finding about the text itself, where there may be no statement to name."""
    text = " ".join(" ".join(location.lines).split())
    return Finding(rule.name, rule.code, rule.level, message, location, statement=text)


def _unparsed(location: Location, message: str) -> Finding | Notice:
    if is_placeholder(str(location.path), "".join(location.lines)):
        return Notice(str(location.path), "code with a template's placeholders is not checked")
    return plain_finding(find_rule(SYNTAX_ERROR), message, location)


def _results(
    job: Job, project: Project, selection: Selection, after_parse: Callable[[], None]
) -> Iterator[Result]:
    from mlmistakes_lint.sources.parsing.parse import parse

    source, entries = project.read(job.path), job.entries
    parsed = parse(source, to_run=entries.program)
    after_parse()
    for location, message in parsed.errors:
        yield _unparsed(location, message)
    judges = [(rule, values) for rule, values in selection.judges if rule.local or job.round is not None]
    if not (judges and (entries.program or entries.functions)):
        return
    from mlmistakes_lint.engine import release

    flow = trace(source, parsed, project, selection.read_data, entries)
    flow.wants_fixes = selection.wants_fixes
    yield flow.answers[Calls]
    for block in () if parsed.errors else parsed.blocks:  # What Python takes, libcst may yet refuse.
        if block.is_parsed and (failure := block.syntax_error()):
            yield _unparsed(*failure)
    yield from judged(flow, judges)
    if job.round is not None:
        yield from sightings(flow)
    if selection.read_data:
        from mlmistakes_lint.datafiles.files import DataFiles

        files: DataFiles | None = flow.answers.get(DataFiles)
        yield DataKeys(sorted(files.keys_used) if files else ())
    yield from (Notice(str(source.path), message) for message in flow.notices)
    release(flow)


def judged(
    flow: Flow, judges: Iterable[tuple[type[Rule], Mapping[str, Option]]]
) -> Iterator[Finding | Notice]:
    for rule, thresholds in judges:
        try:
            judge = rule(thresholds)
            yield from findings_of(flow, judge, judge.check(flow))
        except (Exception, SystemExit) as error:
            yield notice_of(flow.source.path, error, f"the rule {rule.name} failed")


def trace(source: Source, parsed: Parsed, project: Project, read_data: bool, entries: Entries) -> Flow:
    from mlmistakes_lint.engine import trace as walk

    return walk(source, project, read_data=read_data, parsed=parsed, entries=entries)


def _origin(error: BaseException) -> str:
    """Where it was raised, for a bug report."""
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    return f" ({frame.tb_frame.f_globals.get('__name__')}, line {frame.tb_lineno})" if frame else ""
