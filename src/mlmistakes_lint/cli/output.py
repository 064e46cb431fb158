"""How the commands write, and how they end when something goes wrong."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import click

from mlmistakes_lint.findings import Notice
from mlmistakes_lint.project.errors import SettingsError
from mlmistakes_lint.report.text import notice_text, printable

CLEAN, FINDINGS, TROUBLE, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141


class Failure(Exception):
    """Ends the command with one line on standard error."""


class Program(click.Group):
    """Turns what a command may raise into a line and an exit status."""

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _explained():  # `--help` and `--version` print from here.
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with _explained():
            return super().invoke(ctx)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
        return
    except (Failure, SettingsError) as error:
        say(f"error: {error}")
    except KeyboardInterrupt:
        say("interrupted")
        sys.exit(INTERRUPTED)
    except OSError as error:
        # Python flushes standard output again as it exits, and would complain again.
        if sys.stdout is sys.__stdout__:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            sys.exit(PIPE_CLOSED)
        say(f"error: {error.filename or 'cannot go on'}: {error.strerror or error}")
    except (click.ClickException, click.exceptions.Exit):
        raise
    except Exception as error:
        say(f"internal error: {type(error).__name__}: {error}")
    sys.exit(TROUBLE)


def say(message: str) -> None:
    with suppress(OSError):  # With standard error gone, the exit status still tells.
        click.echo(printable(message), err=True)


def write_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        say(notice_text(notice))


@contextmanager
def report_stream(file: Path | None, *, to_stderr: bool = False) -> Iterator[TextIO]:
    """The file, or a standard stream. Only a terminal gets another encoding than UTF-8."""
    try:
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as written:
                yield written
            return
        stream = sys.stderr if to_stderr else sys.stdout
        if stream is None:
            raise OSError(errno.EBADF, "standard output is closed")
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        yield stream
        stream.flush()
    except OSError as error:
        error.filename = f"cannot write {file or 'the report'}"
        raise
