"""Finds the rows and the columns of a file that a table of the walk still holds."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from mlmistakes_lint.datafiles.files import DataFiles
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.values.columns import Column, Columns, Origin, Position
from mlmistakes_lint.values.kinds import Data, Seq
from mlmistakes_lint.values.marks import Resampled, Thinned
from mlmistakes_lint.values.rows import Dataset
from mlmistakes_lint.values.table import Table

if TYPE_CHECKING:
    import pandas as pd

    from mlmistakes_lint.datafiles.measures import Evidence

_NEUTRAL = ("subset", "inplace", "ignore_index")
_DEFAULTS = {"axis": (0, "index"), "how": ("any",), "keep": ("first",)}


def evidence(flow: Flow, table: Table) -> Evidence | None:
    """What the file behind a table shows, before any split of it.

    None without `--read-data`, and where the rows have been through something that cannot be repeated on
    the file: a filter, a join, resampling.
    """
    files: DataFiles | None = flow.answers.get(DataFiles)
    if files is None or len(table.rows.datasets) != 1 or table.grain != "rows":
        return None
    [dataset] = table.rows.datasets
    if not _has_plain_rows(flow, table) or (sample := files.sample(dataset)) is None:
        return None
    view = files.found[dataset].view
    removals = _removals(flow, table, sample.frame, view)
    if removals is None:
        return None
    from mlmistakes_lint.datafiles.measures import Evidence

    # Many models are fitted on the same rows, so the last ones of each file are kept with their measurements.
    last, whole = flow.answers.get((Evidence, dataset), (None, None))
    if last != removals:
        frame = sample.frame
        for how, names in removals:
            frame = frame.drop_duplicates(names) if how == "drop_duplicates" else frame.dropna(subset=names)
        whole = Evidence(PurePosixPath(dataset.path or "").name, frame, sample.whole, {})
        flow.answers[Evidence, dataset] = removals, whole
    found: Evidence = replace(whole, held=dict(_held(table.columns, sample.frame, dataset, view)))
    return found


def _has_plain_rows(flow: Flow, table: Table) -> bool:
    if any(isinstance(fact, Resampled) for fact in table.facts | table.columns.marks):
        return False
    if any(
        cut.incidental or (cut.split.method == "mask" and cut.split.respects == "unknown")
        for cut in table.rows.cuts
    ):
        return False
    joins = flow.calls(".merge", "pandas.merge", ".merge_asof", "pandas.merge_asof")
    return not any(_feeds(call, table) for call in joins)


def _feeds(call: Call, table: Table) -> bool:
    """The table may come from the call's result."""
    result = call.result.table if isinstance(call.result, Data) else call.table
    takes_effect = call.use == "kept" or call.constant(None, "inplace") is True
    return (
        takes_effect and result is not None and not result.columns.single and result.rows.covers(table.rows)
    )


def _removals(
    flow: Flow, table: Table, frame: pd.DataFrame, view: object
) -> list[tuple[str, list[Hashable]]] | None:
    """The code's `dropna` and `drop_duplicates`, with their columns; None if rows went in another way."""
    unexplained = {fact.time for fact in table.marks(Thinned)}
    removals = []
    for call in flow.calls(".dropna", ".drop_nulls", ".drop_duplicates"):
        applies = call.time in unexplained if call.last_name == "drop_duplicates" else _feeds(call, table)
        if call.table is None or not applies:
            continue
        unexplained.discard(call.time)
        subset = call.arg(None if call.last_name == "dropna" else 0, "subset")
        if subset is None:
            names = list(dict(_held(call.table.columns, frame, table.rows[0].dataset, view)))
        else:
            names = (subset if isinstance(subset, Seq) else Seq.of([subset])).constants() or []
        plain = all(
            call.constant(None, name) in _DEFAULTS.get(name, ()) for name in call.kwargs.keys() - _NEUTRAL
        )
        if not plain or not names or not set(names) <= set(frame):
            return None
        removals.append((call.last_name, names))
    return None if unexplained else removals


def _held(
    columns: Columns, frame: pd.DataFrame, dataset: Dataset, view: object
) -> Iterator[tuple[Hashable, Column]]:
    """The file's columns that are certainly among `columns`, in the file's order."""
    names: list[Hashable] = list(frame.columns)
    found: dict[Hashable, Column] = {}
    for column in columns.named.values():
        origin = column.origin
        foreign = isinstance(column.view, Dataset) and column.view is not dataset
        if origin is None or origin.version is not None or not column.sure or foreign:
            continue
        if not isinstance(position := origin.name, Position):
            found[origin.name] = column
        elif column.view is view:
            left = [name for name in names if name not in position.dropped]
            found.update(dict.fromkeys(left[position.number :][:1], column))
    if (rest := columns.rest) is not None:
        found.update(dict.fromkeys(_unnamed(columns, frame, view), rest))
    return ((name, found[name]) for name in names if name in found)


def _unnamed(columns: Columns, frame: pd.DataFrame, view: object) -> list[Hashable]:
    if columns.span and columns.span[0] is view and set(columns.named) <= set(frame):
        left: list[Hashable] = [name for name in frame if name not in columns.dropped]
        return [name for name in left[columns.span[1] : columns.span[2]] if name not in columns.named]
    numeric = set(frame.select_dtypes("number"))
    extents = {name: columns.extent_of(Column(Origin(name), view=view)) for name in frame}
    return [name for name, extent in extents.items() if extent == "all" or (extent and name in numeric)]
