"""Patterns written as in `.gitignore`."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any


class Globs:
    """Patterns that are relative to one folder."""

    def __init__(self, base: Path, patterns: Iterable[str], *, strict: bool = True) -> None:
        """A malformed pattern raises `ValueError` or, unless `strict`, matches nothing, as in git."""
        from pathspec import GitIgnoreSpec

        self._prefix = os.path.join(base, "")
        compiled: list[Any] = []
        for pattern in patterns:
            try:
                compiled += GitIgnoreSpec.from_lines([self._anchor(pattern) if strict else pattern]).patterns
            except (ValueError, re.error):
                if strict:
                    raise ValueError(f"malformed glob {pattern!r}") from None
        self._spec = GitIgnoreSpec(compiled)

    def _anchor(self, pattern: str) -> str:
        """A path as a shell completes it, `./old`, `../old` or in full, means that one place."""
        if pattern.startswith(("./", "../", self._prefix)):
            whole = os.path.normpath(os.path.join(self._prefix, pattern))
            return "/" + whole.removeprefix(self._prefix).replace(os.sep, "/").lstrip("/")
        return pattern

    def verdict(self, path: str | Path, *, folder: bool = False) -> bool | None:
        """True if the patterns match, False if a `!` pattern takes that back, None if they are silent."""
        if os.fspath(path) + os.sep == self._prefix:
            return None
        relative = os.fspath(path).removeprefix(self._prefix)
        return self._spec.check_file(relative + "/" if folder else relative).include
