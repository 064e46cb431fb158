"""What a function that is walked alone cannot know: the state that other code may have changed before."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mlmistakes_lint.interpreter.objects import Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Data, Either, Map, Number, Seq, Text

_CHANGE = (
    r"(?:\[.*\])*(?:\s*(?:[-+*/|&]|:[^=\n]+)?=(?!=)|(?:\s*,\s*[\w.]+)+\s*=(?!=)\s|\)\s*=(?!=)"
    r"|\.(?:append|extend|insert|add|update|setdefault|pop|remove|clear)\(|\..*\binplace\s*=)"
)
"""What follows a variable that is assigned to or changed in place."""
_ATTRIBUTE = re.compile(rf"\b(?:self|cls)\.(\w++)(?={_CHANGE})")
_OWN_CALL = re.compile(r"\bself\.(\w+)\(")
_GLOBAL = re.compile(rf"\n[ \t]++(?:global[ \t]+([\w, ]+)|(\w++)(?=[.\[]){_CHANGE})")
_CONSTRUCTORS = ("__init__", "__post_init__")


def forget_attributes(walk: Walker, instance: Instance, method: Function) -> None:
    """Make unknown the plain values that any method changes, and the data that another method does.

    Models and other objects stay: what replaces one is of the same kind.
    """
    site = Site(method.block, method.node)
    for name, changer in _changes(instance):
        value = instance.attributes.get(name) or instance.cls.find(name)
        if isinstance(value, Data) and changer is not method and not value.unknown:
            walk.journal.write(instance, instance.attributes, name, Data.new(site, kind=value.kind))
        elif _is_plain(value):
            walk.journal.write(instance, instance.attributes, name, Data.new(site))


def forget_globals(walk: Walker, function: Function) -> None:
    """Make unknown the plain values of the module that some function changes."""
    scope = function.scope.module
    for name in _changed_globals(function.block.source.code):
        if _is_plain(scope.names.get(name)):
            walk.journal.write(scope, scope.names, name, Data.new(Site(function.block, function.node)))


def _is_plain(value: Value | None) -> bool:
    return isinstance(value, Const | Number | Text | Seq | Map | Either)


def _changes(instance: Instance) -> Iterator[tuple[str, Function]]:
    """Each attribute with a method that changes it. What only the constructor calls has run already."""
    texts = {
        member: member.block.text_of(cls.name, member.name)
        for cls in instance.cls.lineage()
        for member in cls.scope.names.values()
        if isinstance(member, Function)
    }
    early: set[str] = set()
    later: set[str] = set()
    for member, text in texts.items():
        (early if member.name in _CONSTRUCTORS else later).update(_found(_OWN_CALL, text))
    for member, text in texts.items():
        if member.name not in _CONSTRUCTORS and (member.name in later or member.name not in early):
            yield from ((name, member) for name in _found(_ATTRIBUTE, text))


@lru_cache(maxsize=4096)
def _found(pattern: re.Pattern[str], text: str) -> list[str]:
    return list(dict.fromkeys(pattern.findall(text)))


@lru_cache(maxsize=16)
def _changed_globals(code: str) -> list[str]:
    names = (name for match in _GLOBAL.findall(code) for name in re.findall(r"\w+", " ".join(match)))
    return list(dict.fromkeys(names))
