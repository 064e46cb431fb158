"""Finds the entry that stands for a name, or for a definition in the project."""

from functools import cache
from pathlib import Path

from mlmistakes_lint.interpreter.objects import Class, Function
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import FUNCTIONS
from mlmistakes_lint.libraries.specs import BUILT_IN
from mlmistakes_lint.project.specs import Spec, is_class
from mlmistakes_lint.values.kinds import Ref


def _ends(dotted: str) -> tuple[str, str]:
    return dotted.partition(".")[0], dotted.rpartition(".")[2]


def spec_for(walk: Walker, dotted: str) -> Spec | None:
    """A class is the same whichever module of its package it is imported from; two functions may not be."""
    declared = walk.project.settings.declared
    if dotted in declared or not (declared and is_class(dotted)):
        return declared.get(dotted)
    return next((spec for name, spec in declared.items() if _ends(name) == _ends(dotted)), None)


def stand_in(walk: Walker, definition: Function | Class) -> Ref | None:
    """A declaration wins over the body of a function in the project, and over a class and its subclasses."""
    declared = walk.project.settings.declared
    if isinstance(definition, Function) and definition.owner:
        return None
    for each in definition.lineage() if declared and isinstance(definition, Class) else [definition]:
        for dotted in declared:
            if _ends(dotted)[1] == each.name and _lies_in(_path(walk, each), dotted):
                return Ref(dotted)
    return _as_its_users_see_it(walk, definition)


def _as_its_users_see_it(walk: Walker, definition: Function | Class) -> Ref | None:
    """In the repository of a described library, its examples use it as any other code does."""
    user = walk.frame.block.source.path
    for package in _packages().get(definition.name, ()):
        init = walk.project.find_module(package, 0, user)
        is_outside = init and init.name == "__init__.py" and not user.is_relative_to(init.parent)
        if init and is_outside and _path(walk, definition).is_relative_to(init.parent):
            return Ref(f"{package}.{definition.name}")
    return None


@cache
def _packages() -> dict[str, list[str]]:
    """For each described name, those that have it. A package without a file of entries may be a namesake."""
    found: dict[str, list[str]] = {}
    described = {_ends(dotted)[0] for dotted in BUILT_IN}
    for package, name in map(_ends, (*BUILT_IN, *FUNCTIONS)):
        if package in described:
            found.setdefault(name, []).append(package)
    return found


def _path(walk: Walker, definition: Function | Class) -> Path:
    if isinstance(definition, Function):
        return definition.block.source.path
    homes = (path for path, module in walk.modules.items() if module.scope is definition.scope.module)
    return next(homes, walk.frame.block.source.path)


def _lies_in(path: Path, dotted: str) -> bool:
    module = path.parent.parts if path.name == "__init__.py" else path.with_suffix("").parts
    wanted = tuple(dotted.split(".")[:-1])
    return module[len(module) - len(wanted) :] == wanted
