"""The built-in entries: a TOML file for each library, in the schema of `project/specs.py`."""

from typing import TypeVar

from mlmistakes_lint.project.specs import Spec, Specs, read_folders

S = TypeVar("S", bound=Spec)

BUILT_IN: Specs = read_folders(__path__)
"""By `package.last_name`, as calls are recorded."""


def built_in(kind: type[S]) -> dict[str, S]:
    return {name: spec for name, spec in BUILT_IN.items() if isinstance(spec, kind)}
