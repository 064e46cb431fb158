"""Which versions of its libraries a program runs on."""

import re

from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.project.requirements import Version, keeps_below, pins_below
from mlmistakes_lint.sources.notebooks.ipynb import python_version

_INSTALLING = re.compile(r"(?m)^\s*(?:[!%].*\binstall\b|# (?:requires-python|dependencies|\s+[\"'])).*")
"""A notebook's command that installs packages, or a line of a script's inline metadata."""


def runs_on_older(flow: Flow, package: str, version: Version) -> bool:
    """Whether the project, or the file itself, holds a package (or `python`) below a version."""
    return keeps_below(_own_requirements(flow), package, version) or pins_below(
        flow.answers[Project], flow.source.path, package, version
    )


@query
def _own_requirements(flow: Flow) -> str:
    source = flow.source
    own = [line.lstrip("# ") for cell in source.cells for line in _INSTALLING.findall(cell.text)]
    if source.data and source.path.suffix.lower() == ".ipynb":
        own.append(f"python=={python_version(source.data)}")
    return "\n".join(own)
