"""Settings that are loaded from YAML, TOML and JSON files."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter import folding
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.io.places import Files, folders_above, spelled
from mlmistakes_lint.project.configuration import read_document
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import file_name, named_hole, spelling_of
from mlmistakes_lint.values.kinds import HOLE, Const, Items, Map, Seq

_REFERENCE = re.compile(r"\$\{((?:[^{}]|\{[^{}]*\})*)\}")
_EXPONENT = re.compile(r"[-+]?\d+(?:\.\d*)?[eE][-+]?\d{1,2}")
_MOST_REFERENCES = 500
_LONGEST_CHAIN = 8
_LARGEST = 1e30

Keys = tuple[Hashable, ...]


@dataclass
class Reading:
    """Turns the data of one configuration into values."""

    walk: Walker
    site: Site
    name: str
    root: Mapping[Any, Any]
    interpolates: bool = False
    """It is read as OmegaConf does: `${a.b}` is another entry, `???` is missing, and `1e-3` is a number."""
    _references: int = 0
    _open: list[Keys] = field(default_factory=list)

    def whole(self) -> Value:
        return self._value(self.root, ())

    def entry(self, data: object, key: str) -> Value:
        return self._value(data, (key,))

    def _value(self, data: object, keys: Keys) -> Value:
        name = ".".join(map(str, (self.name, *keys)))
        if isinstance(data, dict):
            entries = {key: self._value(each, (*keys, key)) for key, each in data.items()}
            return Map(entries, name=name)
        if isinstance(data, list):
            return Seq(Items(tuple(self._value(each, (*keys, n)) for n, each in enumerate(data))))
        value = self._text(data, keys) if isinstance(data, str) else None
        if isinstance(data, int | float) and abs(data) < _LARGEST:
            value = Const(data)
        return self.walk.setting(name, value, self.site)

    def _text(self, text: str, keys: Keys) -> Value | None:
        if self.interpolates:
            if text == "???":
                return None
            if _EXPONENT.fullmatch(text):
                return Const(float(text))
            if whole := _REFERENCE.fullmatch(text):
                return self._referred(whole[1], keys)
        value = folding.text(_REFERENCE.sub(lambda match: self._filled(match[1], keys), text))
        self.walk.state(Files).note_key(file_name(spelling_of(value)), keys)
        return value

    def _filled(self, reference: str, keys: Keys) -> str:
        value = self._referred(reference, keys) if self.interpolates else None
        return spelling_of(value) if value else named_hole(reference)

    def _referred(self, reference: str, keys: Keys) -> Value:
        """An entry by its path from the root or, after dots, from here. What a resolver gives is unknown."""
        plain = reference.lstrip(".")
        dots = len(reference) - len(plain)
        target = (*(keys[:-dots] if dots else ()), *plain.split("."))
        data: object = self.root
        for key in target:
            data = data.get(key) if isinstance(data, dict) else None
        self._references += 1
        endless = target in self._open or len(self._open) > _LONGEST_CHAIN
        if data is None or endless or self._references > _MOST_REFERENCES:
            return self.walk.setting(reference, None, self.site)
        self._open.append(target)
        value = self._value(data, target)
        self._open.pop()
        self.walk.state(Files).note_key(file_name(spelling_of(value)), keys)
        return value


def merged(layers: Sequence[Mapping[Any, Any]]) -> dict[Any, Any]:
    """Later layers win, entry by entry."""
    result: dict[Any, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            both = isinstance(value, dict) and isinstance(result.get(key), dict)
            result[key] = merged([result[key], value]) if both else value
    return result


def found(walk: Walker, file: Value | None) -> tuple[Path, dict[Any, Any]] | None:
    """The file that a path names from the script's folder, or from the nearest one above it."""
    path = spelled(file)
    for folder in folders_above(walk) if HOLE not in path else ():
        if document := read_document(walk.project, folder / PurePosixPath(path)):
            return folder / path, document.entries
    return None


def loaded(walk: Walker, call: Call, file: Value | None, *, interpolates: bool = False) -> Value:
    """The settings in a file. If it cannot be read they are unknown, but the same wherever it is loaded."""
    if document := found(walk, file):
        path, entries = document
        return Reading(walk, call.site, str(path.resolve()), entries, interpolates).whole()
    path_text = spelled(file)
    return walk.setting(f"#{call.time}" if HOLE in path_text else path_text, None, call.site)
