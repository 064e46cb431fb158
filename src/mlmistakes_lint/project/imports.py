"""Where an import leads, without asking Python."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path


class Modules:
    """The modules under one root. Folders are listed once, so most imports cost no system call."""

    def __init__(self, root: Path, unsaved: Iterable[Path], *, on_disk: bool = True) -> None:
        self._root = root
        self._on_disk = on_disk
        self._unsaved = tuple(unsaved)
        self._listings: dict[Path, frozenset[str]] = {}
        self._found: dict[tuple[str, int, str], Path | None] = {}
        self._search_paths: dict[Path, list[tuple[Path, frozenset[str]]]] = {}

    def find(self, dotted: str, level: int, folder: Path) -> Path | None:
        """The `.py` file, `__init__.py` or namespace folder that an import in `folder` names."""
        key = (dotted, level, str(folder))
        if key not in self._found:
            self._found[key] = self._find(dotted.split(".") if dotted else [], level, folder)
        return self._found[key]

    def _find(self, parts: list[str], level: int, folder: Path) -> Path | None:
        if level:
            inside = self._inside(folder)
            return self._descend(inside[level - 1], parts) if level <= len(inside) else None
        if not parts:
            return None
        namespace = None
        for base, listing in self._search_path(folder):
            if f"{parts[0]}.py" not in listing and f"{parts[0]}/" not in listing:
                continue
            found = self._descend(base, parts)
            if found and found.suffix == ".py":
                return found
            namespace = namespace or found
        # The root itself may be a package, imported by its own name.
        if not namespace and parts[0] == self._root.name and self._is_package(self._root):
            return self._descend(self._root, parts[1:])
        return namespace

    def has_file(self, path: Path) -> bool:
        return path.is_relative_to(self._root) and path.name in self._listing(path.parent)

    def _search_path(self, folder: Path) -> list[tuple[Path, frozenset[str]]]:
        if folder not in self._search_paths:
            self._search_paths[folder] = [
                (base, self._listing(base)) for base in self._bases(self._inside(folder))
            ]
        return self._search_paths[folder]

    def _inside(self, folder: Path) -> list[Path]:
        """The folder and its ancestors, as far as they are in the project."""
        if not folder.is_relative_to(self._root):
            return []
        return [folder, *folder.parents][: len(folder.parts) - len(self._root.parts) + 1]

    def _bases(self, nearest_first: list[Path]) -> Iterator[Path]:
        """A package's folder comes last: its files are seldom run as scripts, but they can be."""
        for folder in sorted(nearest_first, key=self._is_package):
            yield folder
            if "src/" in self._listing(folder):
                yield folder / "src"

    def _descend(self, folder: Path, parts: list[str]) -> Path | None:
        for index, part in enumerate(parts, start=1):
            listing = self._listing(folder)
            has_folder = f"{part}/" in listing
            is_last = index == len(parts)
            if is_last and f"{part}.py" in listing and not (has_folder and self._is_package(folder / part)):
                return folder / f"{part}.py"
            if not has_folder:
                return None
            folder /= part
        return folder / "__init__.py" if self._is_package(folder) else folder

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
