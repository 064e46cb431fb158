"""What is up to whoever runs the program: options, variables of the environment, entries of files."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import HOLE, NONE, Const, Data, Number, Text, key_of, text_of
from mlmistakes_lint.values.paths import Assumption, Knowledge

_NAME = ("setting",)
"""The key of its name among the members of a setting whose value is unknown."""
_NAMED_HOLE = re.compile(f"{HOLE}\1[^\2]*\2")
_SPECIAL = re.compile(r"[/\\\x00-\x02]")
_DEEPEST = 8


class Setting(NamedTuple):
    """The subject of assumptions about a setting."""

    name: Hashable
    default: Hashable

    @property
    def unknown(self) -> Number:
        return Number(self)

    @property
    def left_alone(self) -> Assumption:
        return Assumption(key_of(self.unknown), frozenset([self.default]))


@dataclass(eq=False)
class Default(Const):
    """What a setting is unless the program is told otherwise. It serves as a value, but decides no branch."""

    setting: Setting
    sources: frozenset[Setting]
    """The settings that it was computed from, itself included."""


def unknown_setting(name: str, site: Site) -> Data:
    unknown = Data.new(site)
    unknown.members[_NAME] = Const(name)
    return unknown


def as_default(name: str, value: Value) -> Value:
    if type(value) is not Const:
        return value
    own = Setting(name, value.value)
    return Default(value.value, own, frozenset([own]))


def computed(result: Value, operation: str, operands: Iterable[Value | None]) -> Value:
    """A constant that was computed from a default is a default too."""
    if type(result) is not Const or result is NONE:
        return result
    given = [each for each in operands if isinstance(each, Const)]
    sources = frozenset(source for each in given if isinstance(each, Default) for source in each.sources)
    if not sources:
        return result
    own = Setting(hash((operation, *[key_of(undecided(each)) for each in given])), result.value)
    return Default(result.value, own, sources | {own})


def undecided(value: Value) -> Value:
    """The value as a test sees it."""
    return value.setting.unknown if type(value) is Default else value


def on_path(value: Default, known: Knowledge) -> Value:
    """A default, unless the path is one on which it was overridden."""
    overridden = any(known.says(each.left_alone) is False for each in value.sources)
    return value.setting.unknown if overridden else value


def departs_from_defaults(when: Iterable[Assumption]) -> bool:
    """Whether a path is taken only if some default is overridden."""
    for subject, values, holds in when:
        chosen = subject[0] if type(subject) is tuple and subject else None
        if isinstance(chosen, Setting) and (chosen.default in values) != holds:
            return True
    return False


def name_of(value: Value | None, depth: int = 0) -> str | None:
    """What stands for an unknown value wherever it is used: the name of a setting, or the way to a member."""
    if not isinstance(value, Data) or value.kind or depth > _DEEPEST:
        return None
    if name := value.members.get(_NAME):
        return text_of(name)
    if value.owner is None:
        return f"#{value.born}" if depth else None
    owner, key = value.owner
    outer = name_of(owner, depth + 1) if isinstance(key, str) and owner.members.get(key) is value else None
    return outer and f"{outer}.{key}"


def named_hole(name: str) -> str:
    """A hole that is equal to every other of the same name. No separator of paths is left in it."""
    return f"{HOLE}\1{_SPECIAL.sub('|', name)}\2"


def spelling_of(value: Value | None) -> str:
    """Like `text_of`, but each hole has its name, if it has one."""
    if isinstance(value, Text):
        return value.spelling or value.pattern
    return named_hole(name) if (name := name_of(value)) else text_of(value)


def with_holes(spelling: str) -> Text:
    return Text(_NAMED_HOLE.sub(HOLE, spelling), spelling)


def is_one_path(spelling: str) -> bool:
    """Whether it is the same file wherever it is spelled so."""
    return HOLE not in _NAMED_HOLE.sub("", spelling)


def file_name(spelling: str) -> str | None:
    """The last part of a path or, if a setting stands for that, the setting's key."""
    name = PurePosixPath(spelling).name
    if _NAMED_HOLE.fullmatch(name):
        return name[2:-1].rpartition(".")[2]
    return None if HOLE in name else name
