"""The `flow` command."""

from pathlib import Path

from mlmistakes_lint.cli.output import CLEAN, TROUBLE, report_stream, write_notices
from mlmistakes_lint.findings import Notice, Report
from mlmistakes_lint.project.discovery import absolute
from mlmistakes_lint.project.index.entries import Entries
from mlmistakes_lint.project.workspace import Workspace
from mlmistakes_lint.report.flow import write_flow
from mlmistakes_lint.runner.entry import notice_of, trace
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.run import finished
from mlmistakes_lint.runner.selection import Selection
from mlmistakes_lint.runner.workers import on_big_stack
from mlmistakes_lint.sources.parsing.parse import parse


def show_flow(file: Path, format: str, read_data: bool) -> int:
    path = absolute(file)
    project = Workspace([path]).project_of(path)
    selection = Selection(project.settings, Options(read_data=read_data))
    notices: list[Notice] = []

    def show() -> None:
        try:
            source = project.read(path)
            parsed = parse(source)
            for location, message in parsed.errors:
                cell = "" if location.cell is None else f"cell {location.cell}, "
                notices.append(Notice(str(path), f"{cell}line {location.region.line}: {message}", fatal=True))
            flow = trace(source, parsed, project, selection.read_data, Entries())
        except Exception as error:
            notices.append(notice_of(path, error))
            return
        notices.extend(Notice(str(path), message) for message in flow.notices)
        with report_stream(None) as stream:
            write_flow(flow, format, stream)

    on_big_stack(show)
    write_notices(finished(Report(1, (), tuple(notices))).notices)
    return TROUBLE if any(notice.fatal for notice in notices) else CLEAN
