"""Gets the outcome of each walk: from the cache, from this process or from workers."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

from mlmistakes_lint.findings import Notice
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.project.workspace import Workspace
from mlmistakes_lint.runner import workers
from mlmistakes_lint.runner.entry import check_file
from mlmistakes_lint.runner.index import Index
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.outcome import Job, Outcome, from_plain, to_plain
from mlmistakes_lint.runner.registry import installed
from mlmistakes_lint.runner.selection import Selection
from mlmistakes_lint.sources.source import Source

_CHARACTERS_WITHOUT_WORKERS = 50_000
"""Up to here, workers take longer to start than they save."""


@dataclass(frozen=True, slots=True)
class Request:
    """All that a worker needs to see the same projects as its parent."""

    paths: Sequence[Path]
    overlays: Mapping[Path, Source]
    options: Options
    on_disk: bool = True


class Checker:
    def __init__(self, request: Request) -> None:
        self.request = request
        options = request.options
        self.workspace = Workspace(
            request.paths,
            overlays=request.overlays,
            exclude=options.exclude,
            cache_version=installed().version if options.cache else None,
            on_disk=request.on_disk,
        )
        self._selections: dict[Path | None, Selection] = {}
        self.index = Index(self.project, self.selection)
        self._pool: workers.Pool[Job, Outcome] | None = None

    def project(self, path: Path) -> Project:
        project = self.workspace.project_of(path)
        project.survey = self.index
        return project

    def selection(self, project: Project) -> Selection:
        settings = project.settings
        if settings.file not in self._selections:
            self._selections[settings.file] = Selection(settings, self.request.options)
        return self._selections[settings.file]

    def outcomes(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Outcome]]:
        """In no particular order. Workers that this starts last until `close`."""
        missing = []
        for job in jobs:
            project = self.project(job.path)
            entries, plain = (project.store and project.store.load(self._cache_name(job))) or (None, [])
            if entries == repr(job.entries) and (outcome := from_plain(plain)).still_holds(project):
                yield job, outcome
            else:
                missing.append(job)
        for job, outcome in self._fresh(missing):
            store = self.project(job.path).store
            if store and not outcome.failed:
                store.save(self._cache_name(job), (repr(job.entries), to_plain(outcome)))
            yield job, outcome

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None

    def check(self, job: Job, after_parse: Callable[[], None] = lambda: None) -> Outcome:
        project = self.project(job.path)
        return check_file(job, project, self.selection(project), after_parse)

    def _cache_name(self, job: Job) -> str:
        return f"outcome {self.selection(self.project(job.path)).key} {job.round} {job.path}"

    def _fresh(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Outcome]]:
        most = self.request.options.jobs
        sizes = {job: self.project(job.path).code_size(job.path) or 0 for job in jobs}
        if most and not self._pool and sum(sizes.values()) > _CHARACTERS_WITHOUT_WORKERS:
            self._pool = self._start(most)
        if not self._pool:
            yield from ((job, workers.on_big_stack(partial(self.check, job))) for job in jobs)
            return
        for job, result in self._pool.run(sorted(jobs, key=lambda job: -sizes[job])):
            if isinstance(result, workers.Died):
                message = f"the process that was checking it ended ({result.cause})"
                result = Outcome(notices=(Notice(str(job.path), message, fatal=True),))
            yield job, result

    def _start(self, most: int) -> workers.Pool[Job, Outcome]:
        method = workers.start_method()
        prepare = partial(_prepare, self.request)
        if method == "fork":  # Workers inherit the imports, and the files that were read.
            load_analysis()
            prepare = partial(_in_worker, self)
        return workers.Pool(prepare, most, method)


def load_analysis() -> None:
    """Import the parser and the engine now, rather than at the first file."""
    import_module("mlmistakes_lint.engine")


def _prepare(request: Request) -> Callable[[Job], Outcome]:
    load_analysis()
    return _in_worker(Checker(request))


def _in_worker(checker: Checker) -> Callable[[Job], Outcome]:
    """Trees hold no cycles, so the collection that follows each file need not look at them."""
    return partial(checker.check, after_parse=gc.freeze)
