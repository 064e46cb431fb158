"""Find `# mlmistakes: ignore[...]` and `# mlmistakes: ignore-file[...]` comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from mlmistakes_lint.findings import Location, Region
from mlmistakes_lint.sources.parsing.lexer import tokens
from mlmistakes_lint.sources.source import Cell, Source

_DIRECTIVE = re.compile(r"#[ \t]*mlmistakes[ \t]*:[ \t]*ignore(-file)?(?![\w-])(?:[ \t]*\[([^\]\n#\\]*)\])?")
_CALL_END = re.compile(r"""["']+(?:[\s,]*\))?[^\n]*""")


@dataclass(frozen=True, slots=True)
class Ignore:
    location: Location
    """The comment, from its `#` to its `]`."""
    names: tuple[str, ...]
    """Rule names and codes, as written. A comment that names no rule silences nothing."""
    whole_file: bool
    statement: Region | None
    """The logical line that the comment is on; None if it is on a line of its own."""

    @property
    def is_misplaced(self) -> bool:
        """Whether it is meant for a statement and starts a line of its own, unlike one in disabled code."""
        before = self.location.lines[0][: self.location.region.column - 1]
        return not (self.whole_file or self.statement or before.strip())

    def covers(self, location: Location) -> bool:
        """Whether the comment reaches a finding that starts here, whatever its rule."""
        if location.path != self.location.path:
            return False
        if self.whole_file or self.statement is None:
            return self.whole_file
        start = (location.region.line, location.region.column)
        reach = self.statement
        within = (reach.line, reach.column) <= start <= (reach.end_line, reach.end_column)
        return within and location.cell == self.location.cell


def find_ignores(source: Source) -> Sequence[Ignore]:
    return [ignore for cell in source.cells if "mlmistakes" in cell.text for ignore in _in_cell(source, cell)]


def _in_cell(source: Source, cell: Cell) -> Iterator[Ignore]:
    program = cell.program
    starts = [line.offsets[0] for line in program.lines]

    @cache
    def comments(index: int) -> list[tuple[int, int]]:
        code, offsets = program.lines[index].code, program.lines[index].offsets
        return [(offsets[start], offsets[end]) for kind, start, end in tokens(code) if kind == "comment"]

    for match in _DIRECTIVE.finditer(cell.text):
        at = match.start()
        index = bisect_right(starts, at) - 1
        in_code = index >= 0 and at < program.lines[index].offsets[-1]
        if _within(at, program.masks) or (in_code and not _within(at, comments(index))):
            continue
        span = _statement(cell, index, at) if index >= 0 else None
        names = tuple(re.findall(r"[^\s,]+", match[2] or ""))
        statement = cell.table.region(*span) if span else None
        yield Ignore(source.locate(cell, *match.span()), names, bool(match[1]), statement)


def _within(offset: int, spans: Sequence[tuple[int, int] | tuple[int, int, str]]) -> bool:
    return any(span[0] <= offset < span[1] for span in spans)


def _statement(cell: Cell, index: int, comment: int) -> tuple[int, int] | None:
    """The span that a comment covers, given the last logical line that starts before it."""
    line = cell.program.lines[index]
    start, end = line.offsets[0], line.offsets[-1]
    around = cell.program.quoted_at(start)
    if around and comment > around[-1].end:  # After a magic's string, it covers all the code in it.
        start, end = around[-1].start, around[-1].end
        return (start, end) if _CALL_END.fullmatch(cell.text, end, comment) else None
    between = cell.text[end:comment]
    return None if "\n" in between or (around and "\\n" in between) else (start, end)
