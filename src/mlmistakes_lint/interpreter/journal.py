"""Records changes to mutable values, so that a branch can be taken back."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import Any

from mlmistakes_lint.values.base import Mutable
from mlmistakes_lint.values.moment import tick

MISSING: Any = object()

Slot = tuple[int, Hashable]
Change = tuple[Mutable, dict[Any, Any], Any]
"""The owner, the dict that holds the slot, and a value for it."""
Changes = dict[Slot, Change]


class Journal:
    def __init__(self) -> None:
        self._floor = -1  # Values born after this are private to the open branch.
        self._before: dict[Slot, Change] = {}
        self._outer: list[tuple[int, dict[Slot, Change]]] = []

    def write(self, owner: Mutable, slots: dict[Any, Any], key: Hashable, value: object) -> None:
        if owner.born < self._floor and (id(slots), key) not in self._before:
            self._before[id(slots), key] = (owner, slots, slots.get(key, MISSING))
        _store(slots, key, value)

    def set(self, owner: Mutable, attribute: str, value: object) -> None:
        self.write(owner, vars(owner), attribute, value)

    def changed(self, owner: Mutable) -> bool:
        """Whether an open branch has changed one of its fields."""
        slots = list(zip(repeat(id(vars(owner))), vars(owner)))
        branches = (*[before for _, before in self._outer], self._before)[1:]
        return any(before and not before.keys().isdisjoint(slots) for before in branches)

    def open(self) -> None:
        self._outer.append((self._floor, self._before))
        self._floor, self._before = tick(), {}

    def take_back(self) -> dict[Slot, Change]:
        """Undo what was done since `open`, and return it."""
        changes = {}
        for slot, (owner, slots, old) in self._before.items():
            changes[slot] = (owner, slots, slots.get(slot[1], MISSING))
            _store(slots, slot[1], old)
        self._floor, self._before = self._outer.pop()
        return changes

    @contextmanager
    def keeping(self) -> Iterator[Changes]:
        """Outside any branch: keep what is done within, and collect the states that it overwrites."""
        self._floor, self._before = tick(), {}
        yield self._before
        self._floor, self._before = -1, {}

    def restore(self, overwritten: Changes, later: Sequence[Changes]) -> None:
        """Undo what was kept, except where it has been overwritten in turn."""
        for slot, change in overwritten.items():
            if heir := next((each for each in later if slot in each), None):
                heir[slot] = change
            else:
                _store(change[1], slot[1], change[2])


def _store(slots: dict[Any, Any], key: Hashable, value: object) -> None:
    if value is MISSING:
        slots.pop(key, None)
    else:
        slots[key] = value
