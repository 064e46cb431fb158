"""One run over the named paths."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from mlmistakes_lint.findings import Finding, Fix, Location, Models, Notice, Place, Report, TraceStep
from mlmistakes_lint.libraries.tables.files import SAVING, saving
from mlmistakes_lint.libraries.tables.triggers import LIBRARIES
from mlmistakes_lint.project.index.dependents import dependents
from mlmistakes_lint.project.index.triage import Triage
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.rule import Rule
from mlmistakes_lint.runner import tally, union
from mlmistakes_lint.runner.ahead import index_ahead
from mlmistakes_lint.runner.checker import Checker, Request
from mlmistakes_lint.runner.entry import notice_of
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.outcome import Job, Outcome, merged
from mlmistakes_lint.runner.plan import Plan
from mlmistakes_lint.runner.selection import Selection
from mlmistakes_lint.sources.source import SkippedSource, Source, SourceError, source_from_bytes

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


class Run:
    """Checks the files as it is made. Paths in it are absolute; `finished` makes them relative."""

    def __init__(
        self,
        paths: Sequence[Path],
        options: Options,
        overlays: Mapping[Path, Source | bytes] | None = None,
        *,
        on_disk: bool = True,
        with_users: bool = True,
        progress: Progress = lambda total: nullcontext(lambda: None),
    ) -> None:
        """`with_users` also walks the files that use the named ones."""
        sources, refused = _decode(overlays or {})
        self._checker = Checker(Request(paths, sources, options, on_disk))
        workspace = self._checker.workspace
        self._selections = {self._selection(path) for path in paths}
        self._triages: dict[Project, Triage] = {}
        files, self._notices = workspace.named_files(options.force_exclude)
        self._selections.update(map(self._selection, files))
        readable: list[Path] = []
        for path in files:
            if refusal := refused.get(path) or self._refusal(path):
                self._notices.append(refusal)
            else:
                readable.append(path)
        index_ahead(self._checker, readable, self._ask_about)
        entries = list(filter(self._needs_parse, readable))
        self.files = frozenset(readable)
        """The files that were named or found, and could be read."""
        if with_users:
            entries += filter(self._needs_parse, dependents(workspace, readable, SAVING))
        self._plan = Plan(self._checker.index, entries, self.files)
        workspace.flush()
        with progress(len(self._plan)) as advance:
            self._walk({}, (), advance)
        workspace.flush()

    def _walk(
        self,
        known: Mapping[Job, Outcome],
        changed: Iterable[Path],
        advance: Callable[[], None] = lambda: None,
    ) -> None:
        """Carry out the plan, as far as its outcomes are not `known`, and check the syntax of `changed`."""
        done: dict[Job, Outcome] = {}
        with closing(self._checker):
            for jobs in chain(self._plan.rounds(done), [list(map(Job, changed))]):
                done.update((job, known[job]) for job in jobs if job in known)
                for job, outcome in self._checker.outcomes([job for job in jobs if job not in done]):
                    done[job] = outcome.slimmed()
                    advance()
        by_file: dict[Path, list[Outcome]] = {}
        for job, outcome in done.items():
            by_file.setdefault(job.path, []).append(outcome)
        self._done = done
        self.outcomes = {path: merged(outcomes) for path, outcomes in by_file.items()}
        """What the walks from each file gave."""

    @property
    def rules(self) -> list[type[Rule]]:
        """The rules that were selected for any file."""
        return sorted({rule for each in self._selections for rule in each.rules}, key=lambda rule: rule.code)

    @property
    def walks(self) -> list[Job]:
        """The walks that followed data from a named file, or from another to a model in a named one."""
        names = {str(path) for path in self.files}
        return [
            job
            for job, outcome in self._done.items()
            if job.round is not None
            and (job.entries.program or job.entries.functions)
            and (job.path in self.files or any(model.spot[0] in names for model in outcome.models))
        ]

    @property
    def models(self) -> dict[tally.Spot, bool]:
        """Whether each is traced."""
        spots = tally.traced_spots(self.outcomes, self.files)
        paths = {spot[0] for spot in spots}
        reported = {path for path in paths if union.is_reported(Path(path), self.files, self._checker)}
        return {spot: is_traced for spot, is_traced in spots.items() if spot[0] in reported}

    def project(self, path: Path) -> Project:
        return self._checker.project(path)

    def read(self, path: Path) -> Source:
        """A file as the run sees it now."""
        project = self._checker.project(path)
        with project.recording():
            return project.read(path)

    def after(self, changes: Mapping[Path, Source]) -> "Run":
        """The same run with other text in some files. Only the walks that read those are repeated."""
        for path in changes:  # Once here, or else each round's workers would read the whole project.
            project = self._checker.project(path)
            project.writers(saving(project.settings.declared))
        later = copy.copy(self)
        request = self._checker.request
        overlays = {**request.overlays, **changes}
        later._checker = Checker(
            replace(request, overlays=overlays, options=replace(request.options, cache=False))
        )
        stale = [("source", str(path)) for path in changes]
        known = {job: old for job, old in self._done.items() if old.dependencies.keys().isdisjoint(stale)}
        later._walk(known, changes)
        return later

    def report(self) -> Report:
        traced = self.models
        findings = union.shown(self.outcomes, self.files, self._checker)
        return Report(
            len(self.files),
            tuple(each for each in findings if not tally.is_refuted(each, traced)),
            tuple(self._all_notices()),
            Models(len(traced), sum(traced.values())),
        )

    def _all_notices(self) -> set[Notice]:
        notices = {*self._notices, *self._idle_data_keys()}
        for entry, outcome in self.outcomes.items():
            for notice in outcome.notices:
                if entry in self.files:
                    notices.add(notice)
                elif notice.fatal:
                    notices.add(
                        Notice(notice.path, f"uses a named file, but was not followed: {notice.message}")
                    )
        for selection in self._selections:
            notices.update(
                Notice(os.getcwd(), f"{rule.name} runs only with --read-data")
                for rule in selection.lacking_data
            )
        return notices

    def _idle_data_keys(self) -> Iterator[Notice]:
        """Only a check of a whole project can show that a key names nothing."""
        for path in self._checker.request.paths:
            project = self._checker.workspace.project_of(path)
            if project.root == path and self._checker.selection(project).read_data:
                used = {key for outcome in self.outcomes.values() for key in outcome.data_keys}
                for key in project.settings.data_files.keys() - used:
                    message = f"the key `{key}` of the setting `data-files` matches no load that was checked"
                    yield Notice(str(project.settings.file or path), message)

    def _selection(self, path: Path) -> Selection:
        return self._checker.selection(self._checker.workspace.project_of(path))

    def _ask_about(self, path: Path) -> None:
        """The questions that nearly every run has about a file."""
        project = self._checker.project(path)
        project.imported_by(path)
        project.saved_by(path, saving(project.settings.declared))
        if self._triage(project).mentions_trigger(path):
            self._checker.index.summary(path)

    def _needs_parse(self, path: Path) -> bool:
        return self._triage(self._checker.project(path)).needs_parse(path)

    def _triage(self, project: Project) -> Triage:
        if project not in self._triages:
            triggers = self._checker.selection(project).triggers
            saves = saving(project.settings.declared)
            self._triages[project] = Triage(project, triggers, LIBRARIES, saves, self._is_test)
        return self._triages[project]

    def _is_test(self, path: Path) -> bool:
        return self._checker.index.summary(path).is_test

    def _refusal(self, path: Path) -> Notice | None:
        if self._checker.project(path).code_size(path) is None:
            try:
                self.read(path)
            except (SourceError, SkippedSource) as error:
                return notice_of(path, error)
        return None


def _decode(overlays: Mapping[Path, Source | bytes]) -> tuple[dict[Path, Source], dict[Path, Notice]]:
    sources, refused = {}, {}
    for path, overlay in overlays.items():
        try:
            sources[path] = source_from_bytes(path, overlay) if isinstance(overlay, bytes) else overlay
        except (SourceError, SkippedSource) as error:
            refused[path] = notice_of(path, error)
    return sources, refused


def shown(path: str | Path) -> str:
    """A path as reports spell it."""
    try:
        return os.path.relpath(path).replace(os.sep, "/")
    except ValueError:  # On another drive.
        return Path(path).as_posix()


def finished(report: Report) -> Report:
    """The report with its paths relative to the working folder."""
    relative = cache(shown)

    def moved(location: Location) -> Location:
        return Location(
            relative(location.path), location.cell, location.region, location.on_disk, location.lines
        )

    notices = sorted((relative(notice.path), notice.message, notice.fatal) for notice in report.notices)
    findings = tuple(relocated(finding, moved) for finding in report.findings)
    return replace(report, findings=findings, notices=tuple(Notice(*each) for each in notices))


def relocated(finding: Finding, moved: Callable[[Location], Location]) -> Finding:
    fix = finding.fix
    fix = fix and Fix(fix.title, tuple(replace(edit, location=moved(edit.location)) for edit in fix.edits))
    trace = tuple(TraceStep(moved(step.location), step.message) for step in finding.trace)
    others = tuple(Place(moved(place.location), place.statement) for place in finding.stands_for)
    return replace(finding, location=moved(finding.location), trace=trace, fix=fix, stands_for=others)
