"""From a source to its flow record."""

from collections.abc import Collection

from mlmistakes_lint.datafiles.files import DataFiles
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.interpreter.cell_walk import CellWalk
from mlmistakes_lint.interpreter.program import walk_program
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.feeding import WithDatasets
from mlmistakes_lint.project.index.entries import Calls, Entries
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.sources.parsing.parse import Parsed, parse
from mlmistakes_lint.sources.source import Cell, LiveSource, Source


def trace(
    source: Source,
    project: Project,
    *,
    read_data: bool = False,
    parsed: Parsed | None = None,
    entries: Entries | None = None,
) -> Flow:
    """`parsed` is what `parse` gave for the source, if the caller has asked already.

    The functions that were walked are the flow's answer to `Calls`.
    """
    flow = Flow(source)
    body = (parsed or parse(source)).blocks
    walk = flow.answers[Walker] = Walker(flow, project, WithDatasets())
    flow.answers[Calls] = walk_program(walk, body, entries or Entries())
    return _finished(flow, project, read_data)


def release(flow: Flow) -> None:
    """Free a record that `trace` gave, once nothing more will be asked of it."""
    if walk := flow.answers.get(Walker):
        walk.close()


def cell_walk(source: LiveSource, project: Project) -> CellWalk:
    """A walk that has yet to be given its cells."""
    return CellWalk(Walker(Flow(source), project, WithDatasets()))


def excerpt(cells: CellWalk, chosen: Collection[Cell], *, read_data: bool) -> Flow:
    """The record of some of its cells."""
    flow = Flow(cells.walk.flow.source)
    flow.events = cells.events(chosen)
    return _finished(flow, cells.walk.project, read_data)


def _finished(flow: Flow, project: Project, read_data: bool) -> Flow:
    flow.answers[Project] = project
    if read_data:
        flow.answers[DataFiles] = DataFiles(flow, project)
    return flow
