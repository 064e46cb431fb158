"""The `check` command."""

import os
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click

from mlmistakes_lint import report as reporters
from mlmistakes_lint.baseline import BaselineError, write_baseline
from mlmistakes_lint.cli.baselines import Baselines
from mlmistakes_lint.cli.output import CLEAN, FINDINGS, TROUBLE, Failure, report_stream, say, write_notices
from mlmistakes_lint.findings import LEVELS, Confidence, Notice, Report
from mlmistakes_lint.project.discovery import SUFFIXES, Discovery, absolute, is_shared
from mlmistakes_lint.project.errors import unknown
from mlmistakes_lint.project.settings import Settings
from mlmistakes_lint.project.workspace import Workspace
from mlmistakes_lint.report.progress import progress
from mlmistakes_lint.report.statistics import write_statistics
from mlmistakes_lint.report.text import counted, printable
from mlmistakes_lint.runner.options import Options, words
from mlmistakes_lint.runner.run import Run, finished, shown
from mlmistakes_lint.runner.workers import tune_collector


@dataclass(frozen=True, slots=True)
class Arguments:
    paths: tuple[str, ...]
    select: tuple[str, ...]
    extend_select: tuple[str, ...]
    ignore: tuple[str, ...]
    format: str | None
    statistics: bool
    output: Path | None
    fail_on: str | None
    min_confidence: Confidence | None
    exclude: tuple[str, ...]
    force_exclude: bool
    jobs: int | None
    no_cache: bool
    fix: bool
    diff: bool
    baseline: Path | None
    write_baseline: Path | None
    read_data: bool
    stdin_filename: Path | None

    @property
    def reads_stdin(self) -> bool:
        return "-" in self.paths or self.stdin_filename is not None


def run_check(given: Arguments) -> int:
    """Returns the exit status."""
    _refuse_contradictions(given)
    for file in filter(None, (given.output, given.write_baseline)):
        _refuse_link_out(absolute(file))
    stdin = _read_stdin(given.stdin_filename) if given.reads_stdin else {}
    paths = list(stdin) or [absolute(name) for name in given.paths or ["."]]
    given = _with_settings(given, _settings_for(paths))
    if given.statistics and (given.format or "rich") not in reporters.STATISTICS_FORMATS:
        raise click.UsageError(
            f"--statistics needs one of the formats {', '.join(reporters.STATISTICS_FORMATS)}"
        )
    tune_collector()
    run = Run(paths, _options(given), stdin, progress=progress)
    try:
        return _conclude(given, paths, run, stdin)
    except BaselineError as error:
        raise Failure(str(error)) from None


def _read_stdin(filename: Path | None) -> dict[Path, bytes]:
    if sys.stdin is None:
        raise Failure("standard input is closed")
    data = sys.stdin.buffer.read()
    # A notebook's JSON is valid Python too, and would pass as a script.
    return {
        absolute(
            filename
            or ("stdin.ipynb" if data.removeprefix(BOM_UTF8).lstrip().startswith(b"{") else "stdin.py")
        ): data
    }


def _refuse_contradictions(given: Arguments) -> None:
    if given.reads_stdin and set(given.paths) - {"-"}:
        raise click.UsageError("standard input cannot be checked together with other paths")
    if given.write_baseline and (given.baseline or given.diff):
        raise click.UsageError("--write-baseline cannot be combined with --baseline or --diff")
    if given.statistics and given.diff:
        raise click.UsageError("--statistics cannot be combined with --diff")
    if given.select and not words(given.select):
        raise click.UsageError("--select needs at least one rule")
    # `check --output train.py` is an easy slip, and must not cost the script.
    if given.output and os.path.realpath(given.output).endswith(SUFFIXES):
        raise click.UsageError(f"--output will not write a report over code: {printable(str(given.output))}")


def _refuse_link_out(file: Path) -> None:
    """A file that is named in a project, or in the working folder, must really lie there."""
    workspace = Workspace([] if is_shared(Path.cwd()) else [Path.cwd()])
    in_project = workspace.discovery.roots(file.parent) or not set(workspace.paths).isdisjoint(file.parents)
    if in_project and workspace.leads_outside(file):
        raise Failure(
            f"{shown(file)} leads through a link out of the project; "
            f"to write there, name {os.path.realpath(file)}"
        )


def _settings_for(paths: Sequence[Path]) -> Settings:
    """The settings that govern the run as a whole: those of the folder that holds all its paths."""
    try:
        common = Path(os.path.commonpath(paths))
    except ValueError:  # On several drives.
        common = Path.cwd()
    return Discovery().settings(common if os.path.isdir(common) else common.parent)


def _with_settings(given: Arguments, settings: Settings) -> Arguments:
    if settings.format is not None and settings.format not in reporters.FORMATS:
        raise Failure(f"{settings.file}: {unknown('format', settings.format, reporters.FORMATS)}")
    return replace(
        given,
        format=given.format or settings.format,
        fail_on=given.fail_on or settings.fail_on,
        jobs=given.jobs or settings.jobs,
        no_cache=given.no_cache or settings.no_cache,
    )


def _options(given: Arguments) -> Options:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return Options(
        select=words(given.select) or None,
        extend_select=words(given.extend_select),
        ignore=words(given.ignore),
        exclude=given.exclude,
        force_exclude=given.force_exclude,
        read_data=given.read_data,
        jobs=given.jobs or cores or 1,
        cache=not given.no_cache,
        min_confidence=given.min_confidence,
    )


def _conclude(given: Arguments, paths: Sequence[Path], run: Run, stdin: dict[Path, bytes]) -> int:
    rule_names = [rule.name for rule in run.rules]
    baselines = Baselines(given.write_baseline or given.baseline, filter(os.path.isdir, paths))

    def new_in(report: Report) -> Report:
        return report if given.write_baseline else baselines.apply(report)[0]

    if given.diff:
        _write_diff(run, new_in, given.output)
        return _end(finished(new_in(run.report())), given)
    fixed, notices = 0, list[Notice]()
    if given.fix:
        run, fixed, notices = _fix(run, new_in, Workspace(paths), stdin)
    report = run.report()
    report = finished(replace(report, notices=(*report.notices, *notices)))
    if fixed and (given.output or given.format not in (None, "rich")):
        say(f"Fixed {counted(fixed, 'finding')}")
    if given.write_baseline:
        if not report.files and any(notice.fatal for notice in report.notices):
            write_notices(report.notices)
            raise Failure(f"nothing was checked, so {given.write_baseline} was not written")
        write_baseline(given.write_baseline, report.findings)
        say(f"Wrote {counted(len(report.findings), 'finding')} to {given.write_baseline}")
    report, baselined, stale = baselines.apply(report, run.files, rule_names)
    summary = reporters.Summary(fixed=fixed, baselined=baselined, stale=stale)
    with report_stream(given.output, to_stderr=given.fix and given.reads_stdin) as stream:
        if given.statistics:
            write_statistics(report, given.format or "rich", stream, summary)
        else:
            reporters.write(report, given.format or "rich", run.rules, stream, summary)
    return _end(report, given)


def _end(report: Report, given: Arguments) -> int:
    write_notices(report.notices)
    if any(notice.fatal for notice in report.notices):
        return TROUBLE
    failing = LEVELS[LEVELS.index(given.fail_on) :] if given.fail_on in LEVELS else ()
    return FINDINGS if any(finding.severity in failing for finding in report.findings) else CLEAN


def _fix(
    run: Run, wanted: Callable[[Report], Report], workspace: Workspace, stdin: dict[Path, bytes]
) -> tuple[Run, int, list[Notice]]:
    """The run after fixing, the number of fixes, and what there is to say about writing them."""
    from mlmistakes_lint.runner.changes import write
    from mlmistakes_lint.runner.fixing import fix

    after, changes = fix(run, wanted)
    notices = []
    if stdin:
        with report_stream(None) as stream:
            stream.buffer.write(changes[0].after if changes else next(iter(stdin.values())))
    else:
        results = [(change, write(change, workspace)) for change in changes]
        changes = [change for change, notice in results if not (notice and notice.fatal)]
        notices = [notice for _, notice in results if notice]
        if len(changes) < len(results):
            after = run.after({change.path: after.read(change.path) for change in changes})
    return after, sum(change.fixes for change in changes), notices


def _write_diff(run: Run, wanted: Callable[[Report], Report], output: Path | None) -> None:
    from mlmistakes_lint.runner.changes import diff
    from mlmistakes_lint.runner.fixing import fix

    _, changes = fix(run, wanted)
    with report_stream(output) as stream:
        for line in (line for change in changes for line in diff(change)):
            if stream.isatty():
                for part in line.decode(errors="replace").rstrip("\r\n").split("\n"):
                    colour = {"+": "green", "-": "red", "@": "cyan"}.get(part[:1])
                    click.secho(printable(part.expandtabs()), stream, fg=colour)
            else:
                stream.buffer.write(line)
    fixes = sum(change.fixes for change in changes)
    say(f"Would fix {counted(fixes, 'finding')} in {counted(len(changes), 'file')}")
