"""Which of a file's columns a table of the walk still holds."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from mlmistakes_lint.datafiles.files import File
from mlmistakes_lint.values.columns import Column, Columns, Origin, Position
from mlmistakes_lint.values.rows import Dataset

if TYPE_CHECKING:
    import pandas as pd


def held(columns: Columns, file: File, frame: pd.DataFrame) -> dict[Hashable, Column]:
    """Those that are certainly among `columns`, by their names in the file and in its order."""
    names: list[Hashable] = list(frame.columns)
    found = {_name_of(column, file, names): column for column in columns.named.values() if column.sure}
    if columns.rest is not None:
        found.update(dict.fromkeys(_unnamed(columns, file, frame), columns.rest))
    return {name: found[name] for name in names if name in found}


def _name_of(column: Column, file: File, names: list[Hashable]) -> Hashable:
    origin, saved = column.origin, file.table.columns
    if origin is None:
        return None
    if known := [name for name, each in saved.named.items() if each.origin == origin]:
        return known[0] if len(known) == 1 else None
    foreign = isinstance(column.view, Dataset) and column.view not in (
        *saved.views,
        *file.table.rows.datasets,
    )
    if foreign or origin.version != _version(file) or origin.name in saved.named:
        return None
    if not isinstance(position := origin.name, Position):
        return position
    left = [name for name in names if name not in position.dropped]
    return next(iter(left[position.number :]), None) if column.view is _view(file) else None


def _unnamed(columns: Columns, file: File, frame: pd.DataFrame) -> list[Hashable]:
    view = _view(file)
    if columns.span and columns.span[0] is view and set(columns.named) <= set(frame):
        left: list[Hashable] = [name for name in frame if name not in columns.dropped]
        return [name for name in left[columns.span[1] : columns.span[2]] if name not in columns.named]
    numeric = set(frame.select_dtypes("number"))
    extents = {name: columns.extent_of(Column(Origin(name, _version(file)), view=view)) for name in frame}
    return [name for name, extent in extents.items() if extent == "all" or (extent and name in numeric)]


def _view(file: File) -> object:
    """What stands for the file's columns: see `Columns.views`."""
    rest = file.table.columns.rest
    return rest.view if rest else file.table.rows[0].dataset


def _version(file: File) -> object:
    rest = file.table.columns.rest
    return rest.origin.version if rest and rest.origin else None
