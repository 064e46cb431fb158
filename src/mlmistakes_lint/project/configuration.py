"""The project's YAML, TOML and JSON files, read as plain data."""

import json
import os
import tomllib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mlmistakes_lint.project.project import Project

MOST_BYTES = 100_000
MOST_VALUES = 5_000
"""Counted with YAML's aliases spelled out."""
DEEPEST = 20


def _yaml(text: str) -> object:
    import yaml  # Most runs read none, and it is slow to import.

    try:
        return yaml.load(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError from error


_PARSERS: dict[str, Callable[[str], object]] = {
    ".yaml": _yaml,
    ".yml": _yaml,
    ".toml": tomllib.loads,
    ".json": json.loads,
}
SUFFIXES = tuple(_PARSERS)


class Document(NamedTuple):
    text: str
    entries: dict[Any, Any]
    """Shared between its readers, who must not change it."""


def read_document(project: Project, path: Path) -> Document | None:
    """None unless it is a well-formed mapping of modest size, and no link leads out of the project."""
    path = Path(os.path.normpath(path))
    if path.suffix not in _PARSERS or not is_inside(project, path):
        return None
    project.depend_on(path)
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            return None
        return _parsed(path.read_text(encoding="utf-8-sig"), path.suffix)
    except (OSError, ValueError):
        return None


def entries_of(project: Project, folder: Path) -> list[Path]:
    """The files and folders in a folder of the project."""
    if not is_inside(project, folder):
        return []
    project.depend_on(folder)
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def is_inside(project: Project, path: Path) -> bool:
    if not project.on_disk or "\0" in str(path) or not path.is_relative_to(project.root):
        return False
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(project.root))


@lru_cache(maxsize=128)
def _parsed(text: str, suffix: str) -> Document | None:
    try:
        entries = _PARSERS[suffix](text)
    except (ValueError, RecursionError):
        return None
    return Document(text, entries) if isinstance(entries, dict) and _is_modest(entries) else None


def _is_modest(entries: dict[Any, Any]) -> bool:
    pending: list[tuple[object, int]] = [(entries, 0)]
    for value, depth in pending:
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        pending += [(part, depth + 1) for part in parts]
        if depth > DEEPEST or len(pending) > MOST_VALUES:
            return False
    return True
