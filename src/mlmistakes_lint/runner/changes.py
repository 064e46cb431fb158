"""Fixed files on their way out: to the disk, or as a diff."""

import contextlib
import difflib
import errno
import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mlmistakes_lint.findings import Notice
from mlmistakes_lint.runner.fixing import Change
from mlmistakes_lint.runner.run import shown


def write(change: Change) -> Notice | None:
    """Replace the file in one step, or leave it as it is and say why."""
    try:
        replace_file(change.path, change.before, change.after)
    except OSError as error:
        return Notice(str(change.path), f"not fixed: {error.strerror}", fatal=True)
    return None


def replace_file(path: Path, before: bytes, after: bytes) -> None:
    """In one step, keeping permissions and links. Raises `OSError`, as when it no longer holds `before`."""
    target = os.path.realpath(path)
    if not os.access(target, os.W_OK) and os.path.exists(target):
        raise PermissionError(errno.EACCES, "the file is read-only")
    handle, draft = tempfile.mkstemp(prefix=".mlmistakes-", suffix=".tmp", dir=os.path.dirname(target))
    try:
        with open(handle, "wb") as file:
            file.write(after)
            file.flush()
            os.fsync(handle)
        status = os.stat(target)
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(draft, status.st_uid, status.st_gid)
        shutil.copymode(target, draft)
        with open(target, "rb") as file:
            current = file.read()
        # Through two links to one file, the same change arrives twice.
        if current not in (before, after):
            raise OSError(errno.EBUSY, "the file changed while it was being checked")
        os.replace(draft, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def diff(change: Change) -> Iterator[bytes]:
    """The lines of a patch that `git apply` takes, in the file's own encoding and line ends."""
    name = os.fsencode(shown(change.path))
    before, after = (io.BytesIO(data).readlines() for data in (change.before, change.after))
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
