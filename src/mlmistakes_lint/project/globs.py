"""Patterns written as in `.gitignore`."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

_END = "\0"
"""Ends each pattern and each path, and is in no name. Without it pathspec lets a pattern match all that lies
below a matching folder, where git judges each level by itself."""
_TRAILING_SPACES = re.compile(r"(?<![\\ ]) +$|(?<=\\ ) +$")


class Globs:
    """Patterns that are relative to one folder."""

    def __init__(self, base: Path, patterns: Iterable[str], *, strict: bool = True) -> None:
        """A malformed pattern raises `ValueError` or, unless `strict`, matches nothing, as in git."""
        from pathspec import GitIgnoreSpec

        self.base = base
        self._prefix = os.path.join(base, "")
        self._last_first: list[tuple[Any, bool]] = []
        """Each pattern, and whether it matches only folders."""
        for pattern in patterns:
            line = _TRAILING_SPACES.sub("", self._anchor(pattern) if strict else pattern)
            name = line.removesuffix("/")
            if name.endswith("/**") or name in ("**", "!**"):
                name += "/*"
            try:
                if any(each.include is not None for each in GitIgnoreSpec.from_lines([line]).patterns):
                    compiled = GitIgnoreSpec.from_lines([name + _END]).patterns
                    self._last_first[:0] = [(each, line.endswith("/")) for each in compiled]
            except (ValueError, re.error):
                if strict:
                    raise ValueError(f"malformed glob {pattern!r}") from None

    def _anchor(self, pattern: str) -> str:
        """A path as a shell completes it, `./old`, `../old` or in full, means that one place."""
        if pattern.startswith(("./", "../", self._prefix)):
            whole = os.path.normpath(os.path.join(self._prefix, pattern))
            return "/" + whole.removeprefix(self._prefix).replace(os.sep, "/").lstrip("/")
        return pattern

    def verdict(self, path: str | Path, *, folder: bool = False) -> bool | None:
        """Of the path itself: True if it matches, False if a `!` pattern takes that back, else None."""
        if self._prefix.startswith(os.path.join(path, "")):
            return None
        relative = os.fspath(path).removeprefix(self._prefix).replace(os.sep, "/").lstrip("/") + _END
        for pattern, only_folders in self._last_first:
            if (folder or not only_folders) and pattern.match_file(relative):
                return bool(pattern.include)
        return None


def matches(nearest_first: Sequence[Globs], path: str | Path, is_folder: bool) -> bool:
    """Whether the nearest patterns that speak of this very path match it."""
    for globs in nearest_first:
        if (verdict := globs.verdict(path, folder=is_folder)) is not None:
            return verdict
    return False


def covers(nearest_first: Sequence[Globs], file: Path) -> bool:
    """Whether the patterns match the file or a folder above it."""
    return any(matches(nearest_first, path, path is not file) for path in (file, *file.parents))
