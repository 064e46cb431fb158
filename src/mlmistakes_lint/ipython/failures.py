"""How far a cell that raised has run."""

import re
import traceback
from itertools import islice
from typing import Any

from mlmistakes_lint.ipython.names import tree_of
from mlmistakes_lint.sources.cell import Cell

_TRIES = 50
_CONTINUED_COMMAND = re.compile(r"^(?:[\w, \t]+=)?[ \t]*[!%](?:.*\\\n)+", re.MULTILINE)


def failed_at(result: Any, inner: Any) -> int | None:
    """The line of a cell that raised, if one did. `%%capture` runs the lines below it as an `inner` cell,
    and keeps that one's error to itself."""
    text = result.info.raw_cell
    if result.error_in_exec:
        return _failed_line(text, result.error_in_exec)
    body = inner.info.raw_cell if inner and inner.error_in_exec else ""
    start = text.rfind(body.rstrip()) if body and text.lstrip().startswith("%%") else -1
    return None if start < 0 else text.count("\n", 0, start) + _failed_line(body, inner.error_in_exec)


def _failed_line(text: str, error: BaseException) -> int:
    """The line of the cell's own code that raised; the first, if the traceback does not say."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = (line for frame, line in frames if frame.f_code.co_name.startswith(("<module>", "<cell line")))
    code = text.lstrip()
    blank = text.count("\n", 0, len(text) - len(code))  # IPython drops these lines.
    # A cell magic such as `%%time` runs the lines below it as a program of their own.
    is_magic = code.startswith("%%")
    line = next(islice(lines, is_magic, None), None)
    return _as_written(text, blank + is_magic + line) if line else 1


def _as_written(text: str, line: int) -> int:
    """IPython makes one line of a magic or a shell command that goes on over several."""
    for command in _CONTINUED_COMMAND.finditer(text):
        if text.count("\n", 0, command.start()) + 1 < line:
            line += command[0].count("\n")
    return line


def before_line(text: str, line: int) -> str:
    """The cell up to the statement at this line, as code that is whole."""
    cell = Cell(None, text, displays=True)
    starts = [each.offsets[len(each.indent)] for each in cell.program.lines]
    earlier = [start for start in starts if cell.table.position(start)[0] <= line]
    for start in reversed(earlier[-_TRIES:]):
        if tree_of(Cell(None, cut := text[:start] + "pass", displays=True)):
            return cut
    return ""
