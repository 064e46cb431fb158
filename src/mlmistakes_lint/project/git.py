"""Asks git which files it ignores, without running anything that a repository configures."""

import os
from pathlib import Path

_MOST_SECONDS = 60
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
"""Git's other variables are dropped: a hook inherits some that describe another repository."""


class GitError(Exception):
    """Why git gave no answer, for the user."""


def ignored_by_git(root: Path) -> frozenset[str]:
    """The untracked files and whole folders that git ignores in this repository, as absolute paths.

    Listing runs no hook or filter. It could start a file-system monitor, or fetch what a partial clone
    lacks, so both are switched off.
    """
    import shutil
    import subprocess

    git = shutil.which("git")
    if not (git and os.path.isabs(git)):  # A relative one would be the checked project's own.
        raise GitError("git is not installed")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name in _KEPT_VARIABLES
    }
    try:
        result = subprocess.run(
            [
                *(git, "--git-dir=.git", "--work-tree=.", "-c", "core.fsmonitor=", "ls-files"),
                *("-z", "--others", "--ignored", "--exclude-standard", "--directory"),
            ],
            cwd=root,
            env=environment | {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_MOST_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError("git did not answer") from error
    if result.returncode:
        raise GitError("git cannot read the repository")
    names = filter(None, os.fsdecode(result.stdout).split("\0"))
    return frozenset(os.path.normpath(os.path.join(root, name)) for name in names)
