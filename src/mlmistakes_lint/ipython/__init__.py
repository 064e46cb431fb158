"""The IPython extension: `%load_ext mlmistakes_lint`. It reads the cells' text, never the user's objects."""

from __future__ import annotations

import gc
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from mlmistakes_lint.findings import CONFIDENCES, Confidence
from mlmistakes_lint.ipython.failures import failed_at
from mlmistakes_lint.ipython.session import Session
from mlmistakes_lint.project.errors import SettingsError
from mlmistakes_lint.report import display
from mlmistakes_lint.report.text import counted, notice_text, printable
from mlmistakes_lint.runner.options import Options, words
from mlmistakes_lint.runner.registry import installed

_EVENT = "post_run_cell"
_loaded: dict[Any, _Extension] = {}


def load_ipython_extension(shell: Any) -> None:
    unload_ipython_extension(shell)
    installed()  # The rules are loaded now, and not at the cost of a cell.
    extension = _loaded[shell] = _Extension(shell)
    shell.events.register(_EVENT, extension.after_cell)
    shell.register_magic_function(extension.mlmistakes, "line", "mlmistakes")


def unload_ipython_extension(shell: Any) -> None:
    if extension := _loaded.pop(shell, None):
        shell.events.unregister(_EVENT, extension.after_cell)
        shell.magics_manager.magics["line"].pop("mlmistakes", None)


@click.command("%mlmistakes", help="Show all the findings that stand in the cells that have run.")
@click.option("--select", multiple=True, metavar="RULES", help="Run only these rules.")
@click.option("--extend-select", multiple=True, metavar="RULES", help="Run these rules too.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Leave out these rules.")
@click.option("--min-confidence", type=click.Choice(CONFIDENCES), help="The lowest that is shown.")
@click.option("--read-data", is_flag=True, help="Also look at the files that the cells load.")
def _options(
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    min_confidence: Confidence | None,
    read_data: bool,
) -> Options:
    chosen = words(select) or None
    return Options(
        chosen, words(extend_select), words(ignore), read_data=read_data, min_confidence=min_confidence
    )


class _Extension:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._session = Session()
        self._said: set[str] = set()
        self._inner: Any = None
        """The result of code that a magic has just run as a cell of its own."""
        # Newer versions of IPython remember which cells raised, but not where.
        raised = getattr(shell.history_manager, "exceptions", ())
        for number, text in enumerate(shell.history_manager.input_hist_raw[1:-1], 1):
            if number not in raised:
                self._session.history.add(number, text)

    def after_cell(self, result: Any) -> None:
        with self._contained():
            info, inner, self._inner = result.info, self._inner, None
            if not info.store_history:
                self._inner = result
            if not info.store_history or result.error_before_exec:
                return
            self._forget_deleted_cells()
            cell_id = getattr(info, "cell_id", None)
            self._session.history.add(
                result.execution_count, info.raw_cell, cell_id, failed_at(result, inner)
            )
            report = self._session.news()
            if found := report.findings:
                self._show(display.brief_text(found), display.findings_html(found, folded=True))
            for notice in report.notices:
                self._say_once(notice_text(notice))

    def mlmistakes(self, line: str) -> None:
        """Show all the findings that stand in the cells that have run. `--help` lists the options."""
        self._said.clear()
        with self._contained():
            options = _options.main(shlex.split(line), _options.name, standalone_mode=False)
            if not isinstance(options, Options):  # The help has been printed.
                return
            self._forget_deleted_cells()
            report = self._session.check(options)
            scope = counted(self._session.history.cell_count, "cell")
            self._show(display.report_text(report, scope), display.report_html(report, scope))
            self._said.update(map(notice_text, report.notices))

    def _forget_deleted_cells(self) -> None:
        """The front end names them along with the cell that is running. A terminal sends nothing."""
        metadata = getattr(self._shell, "parent_header", {}).get("metadata") or {}
        for cell_id in metadata.get("deletedCells", ()):
            self._session.history.delete(cell_id)

    @contextmanager
    def _contained(self) -> Iterator[None]:
        """Nothing is raised into the user's cell, and the collector does not search the user's heap."""
        collects = gc.isenabled()
        gc.disable()
        try:
            yield
        except click.ClickException as error:
            self._say_once(f"error: {error.format_message()}")
        except SettingsError as error:
            self._say_once(f"error: {error}")
        except KeyboardInterrupt:
            self._show("mlmistakes-lint: interrupted")
        except Exception as error:
            self._say_once(f"error: {type(error).__name__}: {error}")
        finally:
            if collects:
                gc.enable()

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._show(printable(f"mlmistakes-lint: {message}"))

    def _show(self, text: str, html: str = "") -> None:
        self._shell.display_pub.publish({"text/plain": text} | ({"text/html": html} if html else {}))
