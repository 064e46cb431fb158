"""The command line. Each command imports what it needs when it runs, so that start-up stays short."""

import gc
import sys
from pathlib import Path
from typing import Any

import click

from mlmistakes_lint import __version__
from mlmistakes_lint.cli.output import Failure, Program, report_stream
from mlmistakes_lint.findings import CONFIDENCES
from mlmistakes_lint.project.settings import FAIL_ON
from mlmistakes_lint.report import FORMATS

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_READ_DATA = click.option("--read-data", is_flag=True, help="Also read the data files that the code loads.")


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version", message="mlmistakes-lint %(version)s")
def main() -> None:
    """Find the ML mistakes that raise no exception, in scripts and notebooks."""


@main.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False, allow_dash=True))
@click.option("--select", multiple=True, metavar="NAMES", help="Run only these rules.")
@click.option("--extend-select", multiple=True, metavar="NAMES", help="Run these rules too.")
@click.option("--ignore", multiple=True, metavar="NAMES", help="Do not run these rules.")
@click.option("--format", type=click.Choice(FORMATS), help="How to print the report.  [default: rich]")
@click.option("--statistics", is_flag=True, help="Print only how many findings each rule has.")
@click.option("-o", "--output", type=_FILE, help="Write the report to this file.")
@click.option(
    "--fail-on", type=click.Choice(FAIL_ON), help="The lowest level that fails.  [default: warning]"
)
@click.option(
    "--min-confidence",
    type=click.Choice(CONFIDENCES),
    help="The lowest confidence that is shown.  [default: medium]",
)
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out these files and folders.")
@click.option("--force-exclude", is_flag=True, help="Apply excludes to named files too.")
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: every core]"
)
@click.option("--no-cache", is_flag=True, help="Neither read nor write the result cache.")
@click.option("--fix", is_flag=True, help="Repair the files where the right code is certain.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and change nothing.")
@click.option("--baseline", type=_FILE, help="Report only findings that this file does not list.")
@click.option("--write-baseline", type=_FILE, help="Record the current findings in this file.")
@_READ_DATA
@click.option("--stdin-filename", type=_FILE, help="The file that standard input stands for.")
def check(**given: Any) -> None:
    """Check scripts, notebooks and folders; by default the current folder. `-` reads standard input.

    NAMES are rule names, codes, code prefixes or ALL, separated by commas.

    Exits with 0 if nothing is at or above --fail-on, with 1 if something is, and with 2 after bad
    usage or a file that could not be checked.
    """
    gc.disable()  # Imports make no garbage.
    from mlmistakes_lint.cli.checking import Arguments, run_check

    gc.enable()
    status = run_check(Arguments(**given))
    gc.freeze()  # Nor is any worth collecting on the way out.
    sys.exit(status)


@main.command()
@click.argument("name", required=False)
def rule(name: str | None) -> None:
    """List the rules, or explain the one with this name or code."""
    from mlmistakes_lint.report.rule_help import write_rule, write_rule_list
    from mlmistakes_lint.runner.registry import installed
    from mlmistakes_lint.runner.selection import find_rule

    with report_stream(None) as stream:
        if name is None:
            write_rule_list(installed().rules, stream)
        else:
            write_rule(find_rule(name), stream)


@main.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False, path_type=Path))
@click.option("--format", type=click.Choice(("tree", "mermaid")), default="tree", show_default=True)
@_READ_DATA
def flow(paths: tuple[Path, ...], format: str, read_data: bool) -> None:
    """Show how the data flows, and each model from its data to its score; by default in this folder."""
    from mlmistakes_lint.cli.showing import show_flow

    sys.exit(show_flow(paths, format, read_data))


@main.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors always pass it.
def server() -> None:
    """Run the language server on standard input and output."""
    from importlib.util import find_spec

    if not find_spec("pygls"):
        raise Failure(
            "the language server needs pygls, the extra `server`: "
            "run `pip install '.[server]'` in a checkout of mlmistakes-lint"
        )
    from mlmistakes_lint.server import serve

    serve()
