"""A snapshot of data: its rows, its columns, and what is known about both."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter
from typing import Literal, NamedTuple, TypeVar

from mlmistakes_lint.values.columns import NO_MARKS, Column, Columns, Marks
from mlmistakes_lint.values.marks import Reordered, Thinned
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import NO_ROWS, Dataset, Rows

E = TypeVar("E", bound=Event)
_TIME = attrgetter("at.time")
Grain = Literal["rows", "row", "summary"]


def of_type(marks: Iterable[Event], kind: type[E]) -> list[E]:
    """The marks of one kind, oldest first."""
    found = [mark for mark in marks if isinstance(mark, kind)] if marks else []
    return sorted(found, key=_TIME) if len(found) > 1 else found


class Table(NamedTuple):
    rows: Rows
    columns: Columns
    facts: Marks = NO_MARKS
    """Marks about the rows as a whole, which outlive any column: `Ordered`, `Resampled`..."""
    order: Reordered | None = None
    """The last shuffle or sort."""
    grain: Grain = "rows"
    """`row` is any one of the rows, as in the body of a loop; `summary` has no rows."""
    pieces: tuple[Table, ...] = ()
    """The tables that were stacked to make this one, in order."""

    @staticmethod
    def of(dataset: Dataset) -> Table:
        return Table(Rows.of(dataset), Columns.all_of(dataset))

    @staticmethod
    def summary(marks: Marks) -> Table:
        return Table(NO_ROWS, Columns({}, Column(marks=marks, form=None)), grain="summary")

    def marks(self, kind: type[E]) -> list[E]:
        """The marks of one kind on any column or on the rows, oldest first."""
        marks = self.columns.marks
        return of_type(marks | self.facts if self.facts else marks, kind)

    def having(self, columns: Columns) -> Table:
        return Table(self.rows, columns, self.facts, self.order, self.grain, self.pieces)

    def holding(self, rows: Rows) -> Table:
        return Table(rows, self.columns, self.facts, self.order, self.grain)

    def marked(self, marks: Marks) -> Table:
        return self.having(self.columns.marked(marks)) if marks else self

    def knowing(self, *facts: Event) -> Table:
        return self._replace(facts=self.facts.union(facts)) if facts else self

    @property
    def of_pictures(self) -> bool:
        """Its values were decoded from pictures, whichever rows those belong to."""
        view = self.columns.rest.view if self.columns.rest and not self.columns.named else None
        return isinstance(view, Dataset) and view.pictures

    def thinned_unlike(self, other: Table) -> list[Thinned]:
        """Where it lost rows that the other may still have, though no cut says so."""
        return of_type(self.facts - other.facts, Thinned)

    def made_of(self, *kinds: str) -> bool:
        """Whether it has rows, and all come from datasets of these kinds."""
        rows = self.rows
        if len(rows) == 1:
            return rows[0].dataset.kind in kinds
        return bool(rows) and all(part.dataset.kind in kinds for part in rows)
