"""Which versions a project pins, read as text from the files that list its requirements."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mlmistakes_lint.project.configuration import entries_of, is_inside
from mlmistakes_lint.project.project import Project

Version = tuple[int, ...]

MOST_BYTES = 5_000_000
_LISTS = re.compile(
    r"""(?ix) .*(?:requirements|constraints).*\.(?:txt|in) | .*(?:env|conda).*\.ya?ml
    | pyproject\.toml | pixi\.toml | setup\.(?:py|cfg) | pipfile | (?:uv|poetry|pdm)\.lock | runtime\.txt"""
)
_COMMENT = re.compile(r"(?m)(?:^|\s)#.*")
_CLAUSE = r"\s*(===?|[<>!~]=|[<>=^~]|)\s*(\d{1,9}(?:\.\d{1,9})*)[\w.*]*"
_BETWEEN = r"""(?:\[[\w, -]*\])?["']?\s*(?:\(|(?:[=:]\s*(?:\{\s*)?)?(?:version\s*=\s*)?["']|(?=[<>=!~]))"""
"""What stands between a name and its versions in a requirement, in a table of them, and in a lock file."""


def pins_below(project: Project, file: Path, package: str, version: Version) -> bool:
    """Whether a list of requirements in or above the file's folder allows only older versions."""
    folders = (folder for folder in file.parents if folder.is_relative_to(project.root))
    return any(
        project.once(("pins", folder, package, version), partial(_pins_in, project, folder, package, version))
        for folder in folders
    )


def _pins_in(project: Project, folder: Path, package: str, version: Version) -> bool:
    return any(keeps_below(text, package, version) for text in _lists_in(project, folder))


def keeps_below(text: str, package: str, version: Version) -> bool:
    """The same for one text. The package may be `python`."""
    name = rf"(?<![\w.-])(?:requires-)?{re.escape(package)}(?:_requires)?"
    found = re.finditer(
        rf"(?i){name}(?:{_BETWEEN}|(?<=python)-)(?P<all>(?:{_CLAUSE},?)+)", _COMMENT.sub("", text)
    )
    clauses = (clause for each in found for clause in re.findall(_CLAUSE, each["all"]))
    return any(_excludes(operator, number, version) for operator, number in clauses)


def _excludes(operator: str, number: str, version: Version) -> bool:
    """Whether a clause such as `<3`, `~=2.1` or `^2.1` rules out this version and all later ones."""
    given = tuple(map(int, number.split(".")))
    if operator == "<":
        return (*given, 0, 0)[:3] <= (*version, 0, 0)[:3]
    fixed = {"^": given[:1], "~": given[:2], "~=": given[:-1]}.get(operator, given)
    return operator not in (">", ">=", "!=") and fixed < version[: len(fixed)]


def _lists_in(project: Project, folder: Path) -> Iterator[str]:
    entries = entries_of(project, folder)
    files = [path for path in entries if _LISTS.fullmatch(path.name)]
    if folder / "requirements" in entries:
        files += entries_of(project, folder / "requirements")
    yield from (_text(project, path) for path in files)
    if folder / ".python-version" in entries:
        yield "python==" + _text(project, folder / ".python-version")


def _text(project: Project, path: Path) -> str:
    """PowerShell saves what `pip freeze` prints as UTF-16."""
    project.depend_on(path)
    try:
        readable = is_inside(project, path) and path.is_file() and path.stat().st_size <= MOST_BYTES
        data = path.read_bytes() if readable else b""
    except OSError:
        return ""
    return data.decode(json.detect_encoding(data), "replace")
