"""The files whose walk may pass through given files."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from mlmistakes_lint.project.index import outline
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.project.workspace import Workspace


def dependents(workspace: Workspace, named: Sequence[Path], saving: re.Pattern[str]) -> Iterator[Path]:
    """The other files that import, `%run` or load what is saved by a named file: direct users first."""
    by_project: dict[Project, list[Path]] = {}
    outermost = {folder: workspace.outermost_project(folder) for folder in {path.parent for path in named}}
    for path in named:
        by_project.setdefault(outermost[path.parent], []).append(path)
    every_named = set(named)
    for project, paths in by_project.items():
        if others := [path for path in project.files if path not in every_named]:
            yield from _Graph(workspace, others, saving).reaching(paths)


class _Graph:
    """Who uses whom. Files are indexed by the names that they spell, and only likely ones are resolved."""

    def __init__(self, workspace: Workspace, files: Collection[Path], saving: re.Pattern[str]) -> None:
        self._workspace = workspace
        self._files = files
        self._saving = saving
        self._by_module_name: dict[str, list[Path]] = {}
        for path in files:
            imports, targets = workspace.project_of(path).references(path)
            names = {dotted.rpartition(".")[2] for dotted, _ in imports}
            names.update(
                spelling for target in targets for spelling in outline.spellings(outline.base_name(target))
            )
            for name in names:
                self._by_module_name.setdefault(name, []).append(path)

    def reaching(self, named: Iterable[Path]) -> Iterator[Path]:
        found: set[Path] = set()
        pending = deque(named)
        while pending:
            path = pending.popleft()
            for user in chain(self._importers(path, found), self._loaders(path)):
                if user not in found:
                    found.add(user)
                    pending.append(user)
                    yield user

    def _importers(self, module: Path, known: Collection[Path]) -> Iterator[Path]:
        # `from . import x` spells no name for the package.
        names = (module.parent.name, "") if module.name == "__init__.py" else (module.stem,)
        for name in names:
            for path in self._by_module_name.get(name, ()):
                if path not in known and module in self._workspace.project_of(path).imported_by(path):
                    yield path

    def _loaders(self, writer: Path) -> Iterator[Path]:
        for name in sorted(self._workspace.project_of(writer).saved_by(writer, self._saving)):
            yield from self._by_file_name.pop(name, ())

    @cached_property
    def _by_file_name(self) -> dict[str, list[Path]]:
        index: dict[str, list[Path]] = {}
        for path in self._files:
            for name in self._workspace.project_of(path).named_in(path):
                index.setdefault(name, []).append(path)
        return index
