"""Finds the rows and the columns of a file that a table of the walk still holds."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from mlmistakes_lint.datafiles.files import DataFiles
from mlmistakes_lint.datafiles.held import held
from mlmistakes_lint.datafiles.removals import Unrepeatable, removals
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.values.table import Table

if TYPE_CHECKING:
    from mlmistakes_lint.datafiles.measures import Evidence


def evidence(flow: Flow, table: Table) -> Evidence | None:
    """What the file behind a table shows, before any split of it.

    None without `--read-data`, and where the rows have been through something that cannot be repeated on
    the file: a join, resampling, a filter by a computed value.
    """
    files: DataFiles | None = flow.answers.get(DataFiles)
    file = files.behind(table) if files and table.grain == "rows" else None
    if files is None or file is None or (sample := files.sample(file)) is None:
        return None
    from mlmistakes_lint.datafiles.measures import Evidence

    # Many models are fitted on the same rows, so the last ones of each file are kept with their measurements.
    last, whole = flow.answers.get((Evidence, file), (None, None))
    try:
        if (steps := removals(flow, table, file, sample.frame)) != last:
            frame = sample.frame
            for step in steps:
                frame = step.repeat(frame)
            whole = Evidence(file.path.name, frame, sample.whole, {})
            flow.answers[Evidence, file] = steps, whole
    except Unrepeatable:
        return None
    found: Evidence = replace(whole, held=held(table.columns, file, sample.frame))
    return found
