"""JSON values kept between runs. Losing one costs only time, so every failure is a miss."""

import contextlib
import hashlib
import json
import os
import time
from functools import cached_property
from pathlib import Path
from typing import Any

_SETTLED_NS = 2_000_000_000
"""The coarsest file-time resolution in use: a younger file could change again under the same times."""


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def stamp(path: str | Path) -> str:
    """Changes whenever the file does, without reading it. Copying a file cannot reproduce it."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return "missing"
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def settled_stamp(path: str | Path) -> str:
    """Like `stamp`, but equal to no other while the file is too young for its times to be trusted."""
    now = time.time_ns()
    with contextlib.suppress(OSError, ValueError):
        if abs(now - os.stat(path).st_mtime_ns) < _SETTLED_NS:
            return f"unsettled {now} {os.urandom(8).hex()}"
    return stamp(path)


class Store:
    """A folder of values. Each is sealed with the version of the code that made it and the stamp of
    the folder's `.gitignore`, so neither a damaged value nor a committed or copied folder is believed."""

    def __init__(self, folder: Path, version: str) -> None:
        self._folder = folder
        self._version = version

    def load(self, name: str) -> Any:
        """The value, or None."""
        file = self._file(name)
        with contextlib.suppress(OSError, ValueError):
            if self._secret and os.path.isfile(file):
                seal, _, body = file.read_text("ascii").removeprefix('["').removesuffix("]").partition('",')
                if seal == self._seal(name, body):
                    return json.loads(body)
        return None

    def save(self, name: str, value: object) -> None:
        if not self._secret:
            return
        body = json.dumps(value, separators=(",", ":"))
        draft = self._folder / f"{os.urandom(8).hex()}.tmp"
        try:
            draft.write_text(f'["{self._seal(name, body)}",{body}]', "ascii")
            draft.replace(self._file(name))
        except OSError:
            with contextlib.suppress(OSError):
                draft.unlink()

    def _file(self, name: str) -> Path:
        return self._folder / f"{digest(name)}.json"

    def _seal(self, name: str, body: str) -> str:
        return digest((self._secret, self._version, name, body))

    @cached_property
    def _secret(self) -> str | None:
        """None if the folder cannot be used."""
        marker = self._folder / ".gitignore"
        try:
            self._folder.mkdir(exist_ok=True)
            with contextlib.suppress(FileExistsError):
                if not self._folder.is_symlink():
                    with marker.open("x") as file:
                        file.write("*\n")
        except OSError:
            return None
        return None if self._folder.is_symlink() or marker.is_symlink() else stamp(marker)
