"""A progress bar on standard error, for long runs at a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 0.5
"""A shorter run shows no bar, and does not import rich for one."""
_REDRAW_SECONDS = 0.1


@contextmanager
def progress(total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call once for each of the `total` files. The bar is erased at the end."""
    done = 0
    due = time.monotonic() + _QUIET_SECONDS
    draw: Callable[[int], None] | None = None
    at_terminal = sys.stderr.isatty()

    def advance() -> None:
        nonlocal done, due, draw
        done += 1
        if at_terminal and done < total and time.monotonic() >= due:
            draw = draw or stack.enter_context(_bar(total))
            draw(done)
            due = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as stack:
        yield advance


@contextmanager
def _bar(total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("Checking", BarColumn(), MofNCompleteColumn(), "files", TimeRemainingColumn())
    # No refresh thread: workers may be forked while the bar shows.
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    task = bar.add_task("", total=total)
    with bar:
        yield lambda done: bar.update(task, completed=done, refresh=True)
