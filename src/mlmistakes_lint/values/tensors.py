"""What is known of an array beyond its rows and columns: its dimensions, and what its numbers mean."""

from __future__ import annotations

from types import EllipsisType
from typing import Literal, NamedTuple

from mlmistakes_lint.values.moment import Event

Size = int | Literal["rows", "batch", "unit"] | None
"""`rows` and `batch` count examples, and `unit` is the only output of a layer. None is unknown."""
Dims = tuple[Size | EllipsisType, ...]
"""One `...` among them stands for any number of others."""
Direction = Literal["higher", "lower"]

EXAMPLES = ("rows", "batch")
ONE = (1, "unit")


class Tensor(NamedTuple):
    """Only an operation that is known to keep one of these facts hands it on."""

    dims: Dims = (...,)
    layer: Event | None = None
    """The run of the last layer with weights, at the place where that layer was made."""
    unbounded: Literal["logits", "unbounded values"] | None = None
    """The values are still that layer's own, or have only been rectified."""
    better: Direction | None = None
    """For a measure of a model: which values are the better."""

    @property
    def rank(self) -> int | None:
        return None if ... in self.dims else len(self.dims)

    def place(self, axis: int) -> int | None:
        """Where an axis stands in `dims`, if that is known."""
        index = axis if axis >= 0 else len(self.dims) + axis
        passed = self.dims[: index + 1] if axis >= 0 else self.dims[index:]
        return index if 0 <= index < len(self.dims) and ... not in passed else None

    def size(self, axis: int) -> Size:
        index = self.place(axis)
        size = None if index is None else self.dims[index]
        return None if size is ... else size

    def shaped(self, *dims: Size | EllipsisType) -> Tensor:
        return Tensor(dims, *self[1:])

    def loosened(self) -> Tensor:
        """With no dimension known but that of the examples."""
        return self.shaped(self.dims[0], ...) if self.size(0) in EXAMPLES else self.shaped(...)

    def item(self) -> Tensor:
        """Any one of its items."""
        return self.shaped(*self.dims[1:]) if self.place(0) is not None else self

    def stacked(self, size: Size) -> Tensor:
        """Several like it, along a new first axis."""
        return self.shaped(size, *self.dims)


PLAIN = Tensor()
"""Nothing is known."""
