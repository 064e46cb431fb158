"""The base classes of every abstract value."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass


class Value:
    def parts(self) -> Iterable[Value]:
        """The values that this one contains."""
        return ()


class Mutable(Value):
    born: int
