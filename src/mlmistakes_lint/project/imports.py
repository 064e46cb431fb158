"""Where an import leads, without asking Python."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

_MARKERS = frozenset({"pyproject.toml", "setup.py"})
_MEMBER_DEPTH = 3
_LARGE_FOLDER = 200
"""A folder with more names than this holds data or installed packages, and no members of a workspace."""


class Importer(NamedTuple):
    """All of a file that decides where its imports lead."""

    folder: Path
    is_script: bool = False
    added: tuple[tuple[str, bool], ...] = ()
    """The folders that it adds to `sys.path`, as `added_folders` gives them."""


class Modules:
    """What one project can import. Folders are listed once, so most imports cost no system call."""

    def __init__(
        self, root: Path, unsaved: Iterable[Path], outermost: Callable[[], Path], *, on_disk: bool = True
    ) -> None:
        """`outermost` gives the root of the workspace or repository that the project is a part of."""
        self._root = root
        self._outermost = outermost
        self._on_disk = on_disk
        self._unsaved = tuple(unsaved)
        self._listings: dict[Path, frozenset[str]] = {}
        self._found: dict[tuple[str, int, Importer], Path | None] = {}
        self._child: Callable[[Path, str], Path] = cache(Path.joinpath)
        """One object for each path, which is then hashed once and known again without a comparison."""
        self._search_paths: dict[Importer, list[tuple[Path, frozenset[str]]]] = {}

    def find(self, dotted: str, level: int, importer: Importer) -> Path | None:
        """The `.py` file, `__init__.py` or namespace folder that an import names."""
        key = (dotted, level, importer)
        if key not in self._found:
            self._found[key] = self._find(dotted.split(".") if dotted else [], level, importer)
        return self._found[key]

    def _find(self, parts: list[str], level: int, importer: Importer) -> Path | None:
        if level:
            inside = self._inside(importer.folder)
            return self._descend(inside[level - 1], parts) if level <= len(inside) else None
        if not parts:
            return None
        namespace, spellings = None, (f"{parts[0]}.py", f"{parts[0]}/")
        for base, listing in self._search_path(importer):
            if listing.isdisjoint(spellings):
                continue
            found = self._descend(base, parts)
            if found and found.suffix == ".py":
                return found
            namespace = namespace or found
        # The root itself may be a package, imported by its own name.
        if not namespace and parts[0] == self._root.name and self._is_package(self._root):
            return self._descend(self._root, parts[1:])
        if not namespace and (base_of_member := self._members.get(parts[0])):
            return self._descend(base_of_member, parts)
        return namespace

    @cached_property
    def _top(self) -> Path:
        return self._outermost()

    @cached_property
    def _members(self) -> dict[str, Path]:
        """Where each package of the workspace's projects lies. A name that two of them use is left out."""
        bases: dict[str, list[Path]] = {}
        level = [self._top]
        for _ in range(_MEMBER_DEPTH + 1):
            for project in (folder for folder in level if not _MARKERS.isdisjoint(self._listing(folder))):
                for base in (project, project / "src"):
                    for package in filter(self._is_package, self._folders_in(base)):
                        bases.setdefault(package.name, []).append(base)
            level = [
                each
                for folder in level
                for each in self._folders_in(folder)
                if not self._is_package(folder) or not _MARKERS.isdisjoint(self._listing(each))
            ]
        return {name: found[0] for name, found in bases.items() if len(found) == 1}

    def _folders_in(self, folder: Path) -> list[Path]:
        listing = self._listing(folder)
        if len(listing) > _LARGE_FOLDER or "pyvenv.cfg" in listing:
            return []
        return [folder / name for name in listing if name.endswith("/") and not name.startswith((".", "__"))]

    def has_file(self, path: Path) -> bool:
        return path.is_relative_to(self._root) and path.name in self._listing(path.parent)

    def _search_path(self, importer: Importer) -> list[tuple[Path, frozenset[str]]]:
        if importer not in self._search_paths:
            self._search_paths[importer] = [(base, self._listing(base)) for base in self._bases(importer)]
        return self._search_paths[importer]

    def _inside(self, folder: Path) -> list[Path]:
        """The folder and its ancestors, as far as they are in the project, or else in its workspace."""
        root = self._root if folder.is_relative_to(self._root) else self._top
        return _up_to(root, folder)

    def _bases(self, importer: Importer) -> Iterator[Path]:
        """Python looks beside a script first. A package's folder comes last for its other files."""
        nearest_first = self._inside(importer.folder)
        added = [(self._added(path, importer.folder), first) for path, first in importer.added]
        yield from (folder for folder, first in reversed(added) if folder and first)
        if importer.is_script:
            yield from nearest_first[:1]
        for folder in sorted(nearest_first, key=self._is_package):
            yield folder
            if "src/" in self._listing(folder):
                yield folder / "src"
        yield from (folder for folder, first in added if folder and not first)

    def _added(self, path: str, folder: Path) -> Path | None:
        """The nearest folder that a path leads to. It may start with where its author kept the project."""
        steps = path.split("/")
        if self._top.name in steps[1:]:
            steps = steps[steps.index(self._top.name, 1) + 1 :]
        for found in _up_to(self._top, folder) if path else ():
            for step in steps:
                if f"{step}/" not in self._listing(found):
                    break
                found /= step
            else:
                return found
        return None

    def _descend(self, folder: Path, parts: list[str]) -> Path | None:
        for index, part in enumerate(parts, start=1):
            listing = self._listing(folder)
            inner = self._child(folder, part) if f"{part}/" in listing else None
            if index == len(parts) and f"{part}.py" in listing and not (inner and self._is_package(inner)):
                return self._child(folder, f"{part}.py")
            if inner is None:
                return None
            folder = inner
        return self._child(folder, "__init__.py") if self._is_package(folder) else folder

    def _is_package(self, folder: Path) -> bool:
        return "__init__.py" in self._listing(folder)

    def _listing(self, folder: Path) -> frozenset[str]:
        """The names in a folder, those of folders with a `/` after them."""
        if folder not in self._listings:
            names = {path.name for path in self._unsaved if path.parent == folder}
            if self._on_disk:
                with contextlib.suppress(OSError, ValueError), os.scandir(folder) as entries:
                    names.update(each.name + "/" * os.path.isdir(each) for each in entries)
            self._listings[folder] = frozenset(names)
        return self._listings[folder]


def _up_to(root: Path, folder: Path) -> list[Path]:
    if not folder.is_relative_to(root):
        return []
    return [folder, *folder.parents][: len(folder.parts) - len(root.parts) + 1]
