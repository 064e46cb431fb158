"""Patterns written as in `.gitignore`."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from mlmistakes_lint.project.settings import SettingsError


class Globs:
    """Patterns that are relative to one folder."""

    def __init__(self, base: Path, patterns: Iterable[str], *, strict: bool = True) -> None:
        """Unless `strict`, malformed patterns match nothing, as in git."""
        from pathspec import GitIgnoreSpec

        self._prefix = os.path.join(base, "")
        compiled = []
        for pattern in patterns:
            try:
                compiled += GitIgnoreSpec.from_lines([self._anchor(pattern) if strict else pattern]).patterns
            except (ValueError, re.error):
                if strict:
                    raise SettingsError(f"malformed glob {pattern!r}") from None
        self._spec = GitIgnoreSpec(compiled)

    def _anchor(self, pattern: str) -> str:
        """A path as a shell completes it, `./old` or in full, means that one place."""
        for start in ("./", self._prefix):
            if pattern.startswith(start):
                return "/" + pattern.removeprefix(start)
        return pattern

    def verdict(self, path: str | Path, *, folder: bool = False) -> bool | None:
        """True if the patterns match, False if a `!` pattern takes that back, None if they are silent."""
        if os.fspath(path) + os.sep == self._prefix:
            return None
        relative = os.fspath(path).removeprefix(self._prefix)
        return self._spec.check_file(relative + "/" if folder else relative).include
