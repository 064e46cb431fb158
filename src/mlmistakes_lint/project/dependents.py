"""The files whose walk may pass through given files."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from mlmistakes_lint.project import outline
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.project.workspace import Workspace


def dependents(workspace: Workspace, named: Sequence[Path], saving: re.Pattern[str]) -> set[Path]:
    """The other files that import, `%run` or load what is saved by a named file, directly or not."""
    by_project: dict[Project, list[Path]] = {}
    outermost = {folder: workspace.outermost_project(folder) for folder in {path.parent for path in named}}
    for path in named:
        by_project.setdefault(outermost[path.parent], []).append(path)
    found: set[Path] = set()
    for project, paths in by_project.items():
        if others := set(project.files).difference(paths):
            found |= _reaching(workspace, paths, others, saving)
    return found


def _reaching(
    workspace: Workspace, named: Iterable[Path], others: Iterable[Path], saving: re.Pattern[str]
) -> set[Path]:
    importers: dict[Path, list[Path]] = {}
    mentions: dict[str, list[Path]] = {}
    for path in others:
        project = workspace.project_of(path)
        for module in project.imported_by(path):
            importers.setdefault(module, []).append(path)
        for name in (
            project.facts.get("file names", path, lambda source: outline.file_names(source.code)) or ()
        ):
            # NumPy adds the suffix when it saves, so a writer may have left it out.
            for spelling in {name, name.rpartition(".")[0]}:
                mentions.setdefault(spelling, []).append(path)
    found: set[Path] = set()
    pending = list(named)
    while pending:
        path = pending.pop()
        saved = workspace.project_of(path).saved_by(path, saving)
        new = {*importers.get(path, ()), *(file for name in saved for file in mentions.pop(name, ()))} - found
        found |= new
        pending += new
    return found
