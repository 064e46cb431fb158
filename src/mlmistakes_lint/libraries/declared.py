"""Finds the entry that settings or a plug-in declare for a name, or for a definition in the project."""

from pathlib import Path

from mlmistakes_lint.interpreter.objects import Class, Function
from mlmistakes_lint.interpreter.walker import Walker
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
    if not declared or (isinstance(definition, Function) and definition.owner):
        return None
    for each in definition.lineage() if isinstance(definition, Class) else [definition]:
        for dotted in declared:
            if _ends(dotted)[1] == each.name and _lies_in(_path(walk, each), dotted):
                return Ref(dotted)
    return None


def _path(walk: Walker, definition: Function | Class) -> Path:
    if isinstance(definition, Function):
        return definition.block.source.path
    homes = (path for path, module in walk.modules.items() if module.scope is definition.scope.module)
    return next(homes, walk.frame.block.source.path)


def _lies_in(path: Path, dotted: str) -> bool:
    module = path.parent.parts if path.name == "__init__.py" else path.with_suffix("").parts
    wanted = tuple(dotted.split(".")[:-1])
    return module[len(module) - len(wanted) :] == wanted
