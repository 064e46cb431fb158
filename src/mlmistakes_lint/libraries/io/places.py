"""Which file a path names, and what the walk has seen go into and come out of each."""

import os
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeGuard

from mlmistakes_lint.events.data import Saved
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.tables import files
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import file_name, is_one_path, spelling_of, with_holes
from mlmistakes_lint.values.kinds import HOLE, text_of
from mlmistakes_lint.values.rows import Dataset

LONGEST_NAME = 255
"""Of a file or folder. No file system takes a longer one."""


class Place(NamedTuple):
    """Where something is kept. Equal places are one file."""

    key: Hashable
    """A path, in which settings may stand by name; a URL; or, for any other, the very value that names it."""
    path: str | None = None
    """The file on this machine, if all of its path is known."""

    @property
    def name(self) -> str | None:
        """A word by which code that uses it can be found."""
        return file_name(self.key) if isinstance(self.key, str) else None

    @property
    def composed(self) -> str | None:
        """The path that another script may put together, with a hole for each setting in the file's name."""
        is_open_ended = self.path is None and self.name is None and isinstance(self.key, str)
        return with_holes(str(self.key)).pattern if is_open_ended else self.path


@dataclass
class Files:
    """A file outlasts the branch that wrote it, so nothing here is undone: each event has its guard."""

    saved: dict[Place, Saved] = field(default_factory=dict)
    read: set[Place] = field(default_factory=set)
    """Those that were read while nothing was known to have written them."""
    datasets: dict[Hashable, Dataset] = field(default_factory=dict)
    keys: dict[str, set[str]] = field(default_factory=dict)
    """For the name of a file, the keys under which configuration holds it."""
    ran: set[Path] = field(default_factory=set)
    """The other scripts that have been walked."""
    alone: bool = False
    """The walk only finds out what one script writes, and follows no file to another."""

    def note_key(self, name: str | None, keys: Sequence[Hashable]) -> None:
        if name and keys:
            self.keys.setdefault(name, set()).add(str(keys[-1]))


def is_open(value: Value | None) -> TypeGuard[Thing]:
    return isinstance(value, Thing) and value.name.endswith(".open")


def _behind(value: Value | None) -> Value | None:
    """The path behind an open file."""
    if is_open(value) and value.made:
        return _behind(value.made.receiver or value.made.arg(0, "file"))
    return value


def spelled(value: Value | None) -> str:
    """The path in a string, or behind an open file."""
    return text_of(_behind(value)).replace("\\", "/")


def place_of(walk: Walker, file: Value | None, suffix: str = "") -> Place:
    """`suffix` is one that the library adds where it is missing."""
    path = spelling_of(_behind(file)).replace("\\", "/")
    path += "" if path.endswith((suffix, "\2")) else suffix
    if not is_one_path(path) or max(map(len, spelled(file).split("/"))) > LONGEST_NAME:
        return Place(file or object())
    if HOLE in path or "://" in path:
        return Place(path if "://" in path else os.path.normpath(path))
    resolved = os.path.normpath(_starting_folder(walk, PurePosixPath(path).parts) / path)
    return Place(resolved, resolved)


def folders_above(walk: Walker) -> Iterator[Path]:
    """The running script's folder, and those above it in the project."""
    script, root = walk.scripts[-1], walk.project.root
    return (folder for folder in script.parents if folder.is_relative_to(root))


def _starting_folder(walk: Walker, parts: Sequence[str]) -> Path:
    """A relative path starts at the running script's folder, or above it if that only holds code."""
    start = walk.scripts[-1].parent
    if len(parts) < 2 or parts[0] == "..":
        return start
    for folder in folders_above(walk):
        if (folder / parts[0]).is_dir() and not _is_package(folder / parts[0]):
            return folder
        in_code = not files.CODE_FOLDERS.isdisjoint(folder.relative_to(walk.project.root).parts[-2:])
        if folder == walk.project.root or not (in_code or _is_package(folder)):
            return folder
    return start


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()
