"""Fixed files on their way out: to the disk, or as a diff."""

import contextlib
import difflib
import errno
import io
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from mlmistakes_lint.findings import Notice
from mlmistakes_lint.project.workspace import Workspace
from mlmistakes_lint.runner.fixing import Change
from mlmistakes_lint.runner.run import shown


def write(change: Change, workspace: Workspace) -> Notice | None:
    """Replace the file in one step, or leave it as it is and say why in a fatal notice."""
    name = str(change.path)
    if workspace.leads_outside(change.path):
        return Notice(name, "not fixed: a link leads to it, and it lies outside the project", fatal=True)
    try:
        is_shared = os.stat(name).st_nlink > 1
        replace_file(change.path, change.before, change.after)
    except OSError as error:
        return Notice(name, f"not fixed: {error.strerror}", fatal=True)
    return Notice(name, "fixed, but its other hard links keep the old text") if is_shared else None


def replace_file(path: Path, before: bytes | None, after: bytes) -> None:
    """In one step, keeping permissions and symbolic links. `before` is None for a new file.

    Raises `OSError`, as when the file no longer holds `before`.
    """
    target = os.path.realpath(path)
    if not os.access(target, os.W_OK) and os.path.exists(target):
        raise PermissionError(errno.EACCES, "the file is read-only")
    draft = os.path.join(os.path.dirname(target), f".mlmistakes-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if before is not None:
                _copy_permissions(target, draft)
            file.write(after)
            file.flush()
            os.fsync(file.fileno())
        # Through two links to one file, the same change arrives twice.
        if before is not None and Path(target).read_bytes() not in (before, after):
            raise OSError(errno.EBUSY, "the file changed while it was being checked")
        os.replace(draft, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def _copy_permissions(source: str, target: str) -> None:
    status = os.stat(source)
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):
            os.chown(target, status.st_uid, status.st_gid)
    shutil.copymode(source, target)


def diff(change: Change) -> Iterator[bytes]:
    """The lines of a patch that `git apply` takes, in the file's own encoding and line ends."""
    name = os.fsencode(shown(change.path))
    before, after = (io.BytesIO(data).readlines() for data in (change.before, change.after))
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
