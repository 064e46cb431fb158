"""The `flow` command."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from mlmistakes_lint.cli.output import CLEAN, TROUBLE, report_stream, write_notices
from mlmistakes_lint.findings import Notice, Report
from mlmistakes_lint.project.discovery import absolute
from mlmistakes_lint.project.index.entries import Entries
from mlmistakes_lint.report.flow import write_flow
from mlmistakes_lint.report.lineage import Overview
from mlmistakes_lint.runner.entry import notice_of, trace
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.registry import UNTRACED_MODEL
from mlmistakes_lint.runner.run import Run, finished
from mlmistakes_lint.runner.selection import Selection
from mlmistakes_lint.runner.workers import on_big_stack
from mlmistakes_lint.sources.parsing.parse import parse


def show_flow(given: Sequence[Path], format: str, read_data: bool) -> int:
    paths = [absolute(path) for path in given or [Path()]]
    options = Options(select=(UNTRACED_MODEL,), read_data=read_data)
    run = Run(paths, options)
    notices = set(run.report().notices)
    overview = Overview(paths[0] if len(paths) == 1 else None)
    # A file that is named is shown whole, whatever its text suggests.
    walks = [(path, Entries()) for path in paths if path in run.files]
    walks += sorted((job.path, job.entries) for job in run.walks if job.path not in paths)

    def add(path: Path, entries: Entries) -> None:
        project = run.project(path)
        reads_data = Selection(project.settings, options).read_data
        try:
            with project.recording():
                source = project.read(path)
                parsed = parse(source, to_run=entries.program)
                flow = trace(source, parsed, project, reads_data, entries)
                overview.add(flow)
        except Exception as error:
            notices.add(notice_of(path, error))
            return
        notices.update(Notice(str(path), f"{at.in_words}: {text}", fatal=True) for at, text in parsed.errors)
        notices.update(Notice(str(path), message) for message in flow.notices)

    for walk in walks:
        on_big_stack(partial(add, *walk))
    if overview.nodes or not any(notice.fatal for notice in notices):
        with report_stream(None) as stream:
            write_flow(overview.nodes, format, stream)
    write_notices(finished(Report(len(run.files), (), tuple(notices))).notices)
    return TROUBLE if any(notice.fatal for notice in notices) else CLEAN
