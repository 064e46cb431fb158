"""Which findings the user already has on the screen, under which cells."""

from collections.abc import Collection, Hashable, Iterable

from mlmistakes_lint.ipython.places import Key


class Outputs:
    def __init__(self) -> None:
        self._under: dict[Key, Hashable] = {}
        self._refuted: set[Key] = set()
        """They are seen near a cell, and not in the whole session."""

    def begin(self, cell: Hashable, cells: Collection[Hashable], seen: Collection[Key]) -> list[Key]:
        """Those of the findings `seen` after a cell that may be news. `cells` are all that are not deleted.

        A new run clears its cell's output. A finding that lapses for a while is still there to read.
        """
        self._under = {
            key: shows
            for key, shows in self._under.items()
            if shows != cell and shows in cells and (key.home != cell or key in seen)
        }
        self._refuted = {key for key in self._refuted if key in seen and key.home != cell}
        return [key for key in seen if key not in self._under and key not in self._refuted]

    def show(self, cell: Hashable, suspected: Iterable[Key], confirmed: Collection[Key]) -> set[Key]:
        """Those of the confirmed findings that no other cell shows."""
        self._refuted.update(key for key in suspected if key not in confirmed)
        new = {key for key in confirmed if key not in self._under}
        self._under |= dict.fromkeys(new, cell)
        return new
