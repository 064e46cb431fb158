"""Which files there are, which project each belongs to, and which settings govern it."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mlmistakes_lint.findings import Notice
from mlmistakes_lint.project.errors import SettingsError
from mlmistakes_lint.project.git import GitError, ignored_by_git
from mlmistakes_lint.project.globs import Globs, covers, matches
from mlmistakes_lint.project.settings import Settings, read_settings

SUFFIXES = (".py", ".ipynb")
CACHE_FOLDER = ".mlmistakes_cache"
_SKIPPED_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".ipynb_checkpoints", ".virtual_documents", "__pycache__", CACHE_FOLDER}
    | {".venv", ".tox", ".nox", ".eggs", ".pixi", "__pypackages__", "site-packages", "node_modules"}
)
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})


def absolute(path: str | os.PathLike[str]) -> Path:
    """Links stay as they are, so that reports name files as the user does."""
    return Path(os.path.abspath(path))


def is_shared(folder: Path) -> bool:
    """Whether a folder holds unrelated things, so a stray `.git` or `pyproject.toml` makes no project."""
    places = (os.path.expanduser("~"), "/tmp", os.environ.get("TMPDIR"), os.environ.get("TEMP"))
    if folder != folder.parent and folder not in [Path(place) for place in places if place]:
        return False
    # Some containers make the checkout the home folder.
    return not (os.path.exists(folder / ".git") and os.path.exists(folder / "pyproject.toml"))


class Discovery:
    """One run's view of the file system. It remembers what it read, so a new run needs a new one."""

    def __init__(self, exclude: Sequence[str] = ()) -> None:
        """`exclude` is relative to the working folder, and adds to what the settings exclude."""
        try:
            self._given = [Globs(Path.cwd(), exclude)] if exclude else []
        except ValueError as error:
            raise SettingsError(str(error)) from None
        self._roots: dict[Path, tuple[Path, ...]] = {}
        self._settings: dict[Path, Settings] = {}
        self._excludes: dict[Path | None, list[Globs]] = {}
        self._ignores: dict[Path, list[Globs]] = {}
        self._repositories: dict[Path, Path | None] = {}
        self._answers: dict[Path, frozenset[str] | GitError] = {}

    def roots(self, folder: Path) -> tuple[Path, ...]:
        """The folders from here up to the git root that hold a `pyproject.toml`, and that root."""
        if folder not in self._roots:
            if is_shared(folder):
                self._roots[folder] = ()
            elif os.path.exists(folder / ".git"):
                self._roots[folder] = (folder,)
            else:
                own = (folder,) if os.path.isfile(folder / "pyproject.toml") else ()
                self._roots[folder] = own + self.roots(folder.parent)
        return self._roots[folder]

    def settings(self, folder: Path) -> Settings:
        """From the nearest `pyproject.toml` that has a table for this linter."""
        if folder not in self._settings:
            file = folder / "pyproject.toml"
            found = read_settings(file) if os.path.isfile(file) else None
            above = [root for root in self.roots(folder) if root != folder]
            self._settings[folder] = found or (self.settings(above[0]) if above else Settings())
        return self._settings[folder]

    def is_excluded(self, file: Path, top: Path) -> bool:
        """Whether `exclude`, or the name of a folder below `top`, leaves the file out."""
        below = [folder for folder in file.parents if top in folder.parents]
        return any(folder.name in _SKIPPED_FOLDERS for folder in below) or covers(
            self._excludes_in(file.parent), file
        )

    def is_git_ignored(self, file: Path) -> bool:
        answer = self._ask_git(file.parent)
        if isinstance(answer, frozenset):
            return not answer.isdisjoint(map(str, (file, *file.parents)))
        return covers(self._ignores_in(file.parent), file)

    def walk(
        self, top: Path, *, deep: bool = True, notify: Callable[[Notice], None] = lambda notice: None
    ) -> Iterator[Path]:
        """The scripts and notebooks under `top`. Links to folders are not followed, as in git."""
        # Whoever names a left-out folder wants it checked.
        above = [] if self._repository(top) == top else self._ignores_in(top.parent)
        lifted = [globs for globs in above if _leaves_out(globs, top)]
        overruled = lifted + [globs for globs in self._excludes_in(top.parent) if _leaves_out(globs, top)]
        is_lifted = bool(lifted) or self.is_git_ignored(top)

        def applicable(globs: list[Globs]) -> list[Globs]:
            return [each for each in globs if each not in overruled]

        def is_ignored(folder: Path, path: str, is_folder: bool) -> bool:
            repository = self._repository(folder)
            answer = None if is_lifted and repository == self._repository(top) else self._ask_git(folder)
            if isinstance(answer, frozenset):
                return path in answer
            ignored = matches(applicable(self._ignores_in(folder)), path, is_folder)
            if ignored and answer and repository and _may_track_files(repository):
                notify(Notice(str(repository), f"{answer}, so .gitignore leaves out tracked files too"))
            return ignored

        pending = [top]
        while pending:
            folder = pending.pop()
            try:
                entries = list(os.scandir(folder))
            except OSError as error:
                notify(Notice(str(folder), f"cannot be listed: {error.strerror}", fatal=True))
                continue
            if folder != top and any(entry.name in _ENVIRONMENT_MARKS for entry in entries):
                continue
            excludes = applicable(self._excludes_in(folder))
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                wanted = deep and entry.name not in _SKIPPED_FOLDERS if is_folder else _is_source(entry.name)
                if not wanted or matches(excludes, entry.path, is_folder):
                    continue
                if is_ignored(folder, entry.path, is_folder):
                    continue
                if is_folder:
                    pending.append(folder / entry.name)
                else:
                    yield folder / entry.name

    def _repository(self, folder: Path) -> Path | None:
        """The root of the repository, submodule or worktree that holds the folder."""
        if folder not in self._repositories:
            roots = self.roots(folder)
            self._repositories[folder] = roots[-1] if roots and os.path.exists(roots[-1] / ".git") else None
        return self._repositories[folder]

    def _ask_git(self, folder: Path) -> frozenset[str] | GitError | None:
        """What git ignores in the folder's repository, or why it cannot say. None outside a repository."""
        if (root := self._repository(folder)) is None:
            return None
        if root not in self._answers:
            try:
                self._answers[root] = ignored_by_git(root)
            except GitError as error:
                self._answers[root] = error
        return self._answers[root]

    def _excludes_in(self, folder: Path) -> list[Globs]:
        settings = self.settings(folder)
        if settings.file not in self._excludes:
            own = (
                [Globs(settings.file.parent, settings.exclude)] if settings.file and settings.exclude else []
            )
            self._excludes[settings.file] = self._given + own
        return self._excludes[settings.file]

    def _ignores_in(self, folder: Path) -> list[Globs]:
        """The ignore files that apply in a folder, nearest first."""
        if folder not in self._ignores:
            if is_shared(folder):
                self._ignores[folder] = []
            else:
                is_git_root = os.path.exists(folder / ".git")
                above = (
                    _read_ignore_file(folder, ".git/info/exclude")
                    if is_git_root
                    else self._ignores_in(folder.parent)
                )
                self._ignores[folder] = _read_ignore_file(folder, ".gitignore") + above
        return self._ignores[folder]


def _is_source(name: str) -> bool:
    """macOS leaves `._x.py` on foreign disks and Emacs locks with `.#x.py`; neither holds code."""
    return name.endswith(SUFFIXES) and not name.startswith(("._", ".#"))


def _leaves_out(globs: Globs, folder: Path) -> bool:
    """Whether the patterns match the folder, or any script and notebook in it whatever its name."""
    return folder not in (globs.base, *globs.base.parents) and all(
        covers([globs], folder / f"?{suffix}") for suffix in SUFFIXES
    )


def _may_track_files(repository: Path) -> bool:
    return os.path.isfile(repository / ".git") or os.path.isfile(repository / ".git" / "index")


def _read_ignore_file(folder: Path, name: str) -> list[Globs]:
    file = os.path.join(folder, name)
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return []
    lines = Path(file).read_text("utf-8-sig", "surrogateescape").split("\n")
    return [Globs(folder, lines, strict=False)]
