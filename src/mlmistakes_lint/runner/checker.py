"""Gets the outcome of each file: from the cache, from this process or from workers."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

from mlmistakes_lint.findings import Notice
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.project.workspace import Workspace
from mlmistakes_lint.runner import workers
from mlmistakes_lint.runner.entry import check_file
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.outcome import Outcome, from_plain, to_plain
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

    def project(self, path: Path) -> Project:
        return self.workspace.project_of(path)

    def selection(self, project: Project) -> Selection:
        settings = project.settings
        if settings.file not in self._selections:
            self._selections[settings.file] = Selection(settings, self.request.options)
        return self._selections[settings.file]

    def outcomes(self, paths: Sequence[Path]) -> Iterator[tuple[Path, Outcome]]:
        """In no particular order."""
        missing = []
        for path in paths:
            project = self.project(path)
            plain = project.store and project.store.load(self._cache_name(path))
            if plain and (outcome := from_plain(plain)).still_holds(project):
                yield path, outcome
            else:
                missing.append(path)
        for path, outcome in self._fresh(missing):
            store = self.project(path).store
            if store and not outcome.failed:
                store.save(self._cache_name(path), to_plain(outcome))
            yield path, outcome

    def check(self, path: Path, after_parse: Callable[[], None] = lambda: None) -> Outcome:
        project = self.project(path)
        return check_file(path, project, self.selection(project), after_parse)

    def _cache_name(self, path: Path) -> str:
        return f"outcome {self.selection(self.project(path)).key} {path}"

    def _fresh(self, paths: Sequence[Path]) -> Iterator[tuple[Path, Outcome]]:
        jobs = self.request.options.jobs
        sizes = {path: self.project(path).code_size(path) or 0 for path in paths}
        if jobs is None or sum(sizes.values()) <= _CHARACTERS_WITHOUT_WORKERS:
            yield from ((path, workers.on_big_stack(partial(self.check, path))) for path in paths)
            return
        method = workers.start_method()
        prepare = partial(_prepare, self.request)
        if method == "fork":  # Workers inherit the imports, and the files that were read.
            load_analysis()
            prepare = partial(_in_worker, self)
        largest_first = sorted(paths, key=lambda path: -sizes[path])
        with closing(workers.in_workers(largest_first, prepare, jobs, method)) as results:
            for path, result in results:
                if isinstance(result, workers.Died):
                    message = f"the process that was checking it ended ({result.cause})"
                    result = Outcome(notices=(Notice(str(path), message, fatal=True),))
                yield path, result


def load_analysis() -> None:
    """Import the parser and the engine now, rather than at the first file."""
    import_module("mlmistakes_lint.engine")


def _prepare(request: Request) -> Callable[[Path], Outcome]:
    load_analysis()
    return _in_worker(Checker(request))


def _in_worker(checker: Checker) -> Callable[[Path], Outcome]:
    """Trees hold no cycles, so the collection that follows each file need not look at them."""
    return partial(checker.check, after_parse=gc.freeze)
