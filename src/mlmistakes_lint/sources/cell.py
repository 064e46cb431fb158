"""One cell of a notebook, or the whole of a plain script."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from mlmistakes_lint.findings import Region
from mlmistakes_lint.sources.notebooks.magics import Program, read_program

LINE_END = re.compile(r"\r\n?|\n")
_SURROGATE = re.compile("[\ud800-\udfff]")


def clean(text: str) -> str:
    """The text with `\\n` line ends and without lone surrogates. Lines and columns stay as they are."""
    if "\r" in text:
        text = LINE_END.sub("\n", text)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


class LineTable:
    """Converts between offsets and positions. Only LF, CRLF and CR end a line."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self._starts = [0, *(match.end() for match in LINE_END.finditer(text))]
        self._first_line = first_line

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - self._first_line] + column - 1

    def position(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._starts, offset) - 1
        return row + self._first_line, offset - self._starts[row] + 1

    def span(self, region: Region) -> tuple[int, int]:
        return self.offset(region.line, region.column), self.offset(region.end_line, region.end_column)

    def region(self, start: int, end: int) -> Region:
        return Region(*self.position(start), *self.position(end))


@dataclass(frozen=True, eq=False)
class Cell:
    number: int | None
    """Counts markdown cells too; None in every `.py` file, where lines are the file's."""
    text: str
    """The user's text, in whole lines, with `\\n` line ends."""
    first_line: int = 1
    displays: bool = False
    """The cell is a notebook's: it may hold magics, and its last expression is shown."""
    output: str = ""
    """The plain text that the notebook has stored as this cell's output."""

    @cached_property
    def program(self) -> Program:
        return read_program(self.text, magics=self.displays)

    @cached_property
    def table(self) -> LineTable:
        return LineTable(self.text, self.first_line)

    @cached_property
    def code(self) -> str:
        """The text with its magics masked in place, so that lines and columns still agree."""
        if not self.displays:
            return self.text
        parts, position = [], 0
        for start, end, code in self.program.masks:
            parts += [self.text[position:start], code, "\n" * self.text.count("\n", start, end)]
            position = end
        return "".join(parts) + self.text[position:]

    @cached_property
    def runs(self) -> Mapping[int, str]:
        """The path that each `%run` names, by its line within the cell, from 0."""
        lines = self.program.lines if self.displays else ()
        return {self.text.count("\n", 0, line.offsets[0]): line.run for line in lines if line.run}

    def lines(self, start: int, end: int) -> tuple[str, ...]:
        """The lines that a stretch of the text touches."""
        stop = self.text.find("\n", end)
        return tuple(self.text[self.text.rfind("\n", 0, start) + 1 : stop if stop >= 0 else None].split("\n"))
