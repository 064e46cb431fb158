"""The projects that one run touches."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from mlmistakes_lint.cache.store import Store
from mlmistakes_lint.findings import Notice
from mlmistakes_lint.project.discovery import CACHE_FOLDER, Discovery, is_shared
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.sources.source import Source

_NOTHING_FOUND = "no script or notebook was found, apart from any that are excluded or ignored by git"


class Workspace:
    """Finds the files that the named paths stand for, and the project of each.

    A file's project is the folder of its nearest `pyproject.toml` or git root. Without either it is the
    outermost named folder that holds the file or, for a file named alone, only the files beside it.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        *,
        overlays: Mapping[Path, Source] | None = None,
        exclude: Sequence[str] = (),
        cache_version: str | None = None,
        on_disk: bool = True,
    ) -> None:
        """With a `cache_version`, projects get a cache folder. Unless `on_disk`, only overlays exist."""
        self.paths = sorted(set(paths), key=str)
        self.overlays = overlays or {}
        self.discovery = Discovery(exclude)
        self._cache_version = cache_version
        self._on_disk = on_disk
        self._folders = {path for path in self.paths if path not in self.overlays and os.path.isdir(path)}
        self._by_root: dict[Path, Project] = {}
        self._by_folder: dict[Path, Project] = {}
        self._walks: dict[Path, list[Path]] = {}

    def named_files(self, force_exclude: bool) -> tuple[list[Path], list[Notice]]:
        """The files to check, and what there is to say about the search."""
        files: set[Path] = set()
        notices: list[Notice] = []
        found_any = False
        for path in self.paths:
            project = self.project_of(path)
            found = [path]
            if path in self._folders:
                found = self._walks[path] = list(self.discovery.walk(path, notify=notices.append))
            found_any = found_any or bool(found)
            if force_exclude or project.settings.force_exclude:
                found = [file for file in found if not self.discovery.is_excluded(file, project.root)]
            files.update(found)
        if not found_any and not any(notice.fatal for notice in notices):
            notices += [Notice(str(path), _NOTHING_FOUND, fatal=True) for path in self.paths]
        return sorted(files, key=str), notices

    def is_left_out(self, file: Path) -> bool:
        """Whether a check of the file's whole project would skip it."""
        root = self.project_of(file).root
        return self.discovery.is_excluded(file, root) or self.discovery.is_git_ignored(file)

    def project_of(self, path: Path) -> Project:
        """The project of a file, or of a named folder."""
        folder = path if path in self._folders else path.parent
        if folder not in self._by_folder:
            self._by_folder[folder] = self._project(self._roots(folder)[0])
        return self._by_folder[folder]

    def outermost_project(self, folder: Path) -> Project:
        """The largest project that can import the files in a folder."""
        return self._project(self._roots(folder)[-1])

    def leads_outside(self, path: Path) -> bool:
        """Whether a link takes this path out of the largest project around it."""
        return not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self._roots(path.parent)[-1]))

    def flush(self) -> None:
        for project in self._by_root.values():
            project.facts.flush()

    def _roots(self, folder: Path) -> Sequence[Path]:
        if not self._on_disk:
            return [folder]
        if marked := self.discovery.roots(folder):
            return marked
        named = [each for each in (folder, *folder.parents) if each in self._folders]
        root = named[-1] if named else folder
        while _is_package(root) and _is_package(root.parent):
            root = root.parent
        return [root]

    def _project(self, root: Path) -> Project:
        if root not in self._by_root:
            if not self._on_disk:
                self._by_root[root] = Project(root, overlays=self.overlays, on_disk=False)
            else:
                cached = self._cache_version if self._is_whole(root) else None
                self._by_root[root] = Project(
                    root,
                    self.discovery.settings(root),
                    overlays=self.overlays,
                    list_files=partial(self._list, root),
                    store=Store(root / CACHE_FOLDER, cached) if cached else None,
                )
        return self._by_root[root]

    def _is_whole(self, root: Path) -> bool:
        """False where a lone file happens to lie: that folder gets no cache, and no search of its folders."""
        return root in self._folders or bool(self.discovery.roots(root)) or _is_package(root)

    def _list(self, root: Path) -> list[Path]:
        if root not in self._walks:
            self._walks[root] = list(self.discovery.walk(root, deep=self._is_whole(root)))
        return self._walks[root]


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py") and not is_shared(folder)
