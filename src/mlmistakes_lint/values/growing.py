"""A mapping that gains an entry without being copied, while its earlier versions stay as they were."""

from __future__ import annotations

from collections.abc import Callable, Hashable, ItemsView, Iterator, Mapping, ValuesView
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Generic, TypeVar

T = TypeVar("T")
V = TypeVar("V")

_EMPTY: frozenset[Any] = frozenset()
_COPIED_UP_TO = 64
"""Entries. A dict is quicker to read."""


def with_entry(mapping: Mapping[Hashable, V], key: Hashable, value: V) -> Mapping[Hashable, V]:
    """Like `{**mapping, key: value}`."""
    if len(mapping) < _COPIED_UP_TO or key in mapping:
        copy = mapping.copy() if type(mapping) is dict else dict(mapping.items())
        copy[key] = value
        return copy
    if type(mapping) is _Prefix and len(mapping) == len(mapping.entries.values):
        entries = mapping.entries
    else:
        entries = _Entries.of(mapping)
    entries.places[key] = len(entries.keys)
    entries.keys.append(key)
    entries.values.append(value)
    return _Prefix(entries)


def shared(mapping: Mapping[Hashable, V]) -> Mapping[Hashable, V]:
    """The same entries, in the form that remembers their unions if they are many."""
    return mapping if len(mapping) < _COPIED_UP_TO else _Prefix(_Entries.of(mapping))


def union_of(mapping: Mapping[Hashable, V], part: Callable[[V], frozenset[T]]) -> frozenset[T]:
    """The union of a part of each value. Asked of one version after another, it reads only what is new."""
    if type(mapping) is not _Prefix:
        return _EMPTY.union(*map(part, mapping.values()))
    entries = mapping.entries
    size, union = entries.unions.get(part, (0, _EMPTY))
    if size > len(mapping):
        size, union = 0, _EMPTY
    if new := [each for each in map(part, entries.values[size : len(mapping)]) if each]:
        union = union.union(*new)
    entries.unions[part] = len(mapping), union
    return union


@dataclass(slots=True)
class _Entries(Generic[V]):
    """Shared by the versions of a mapping, and only ever added to."""

    places: dict[Hashable, int]
    keys: list[Hashable]
    values: list[V]
    unions: dict[object, tuple[int, frozenset[Any]]] = field(default_factory=dict)
    """The last answer of `union_of` for each part, with the number of values in it."""

    @staticmethod
    def of(mapping: Mapping[Hashable, V]) -> _Entries[V]:
        return _Entries({key: place for place, key in enumerate(mapping)}, [*mapping], [*mapping.values()])


class _Prefix(Mapping[Hashable, V]):
    """The entries that there were when it was made."""

    __slots__ = ("_size", "entries")

    def __init__(self, entries: _Entries[V]) -> None:
        self.entries = entries
        self._size = len(entries.keys)

    def __getitem__(self, key: Hashable) -> V:
        place = self.entries.places[key]
        if place >= self._size:
            raise KeyError(key)
        return self.entries.values[place]

    def __iter__(self) -> Iterator[Hashable]:
        return islice(self.entries.keys, self._size)

    def __len__(self) -> int:
        return self._size

    def values(self) -> ValuesView[V]:
        return _Values(self)

    def items(self) -> ItemsView[Hashable, V]:
        return _Items(self)


class _Values(ValuesView[V]):
    _mapping: _Prefix[V]

    def __iter__(self) -> Iterator[V]:
        return islice(self._mapping.entries.values, len(self._mapping))


class _Items(ItemsView[Hashable, V]):
    _mapping: _Prefix[V]

    def __iter__(self) -> Iterator[tuple[Hashable, V]]:
        return zip(self._mapping, self._mapping.entries.values, strict=False)
