"""Find `# mlmistakes: ignore[...]` and `# mlmistakes: ignore-file[...]` comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mlmistakes_lint.findings import Location, Region
from mlmistakes_lint.sources.lexer import tokens
from mlmistakes_lint.sources.source import Cell, Source

_DIRECTIVE = re.compile(r"#[ \t]*mlmistakes[ \t]*:[ \t]*ignore(-file)?(?![\w-])(?:[ \t]*\[([^\]\n#]*)\])?")


@dataclass(frozen=True, slots=True)
class Ignore:
    location: Location
    """The comment, from its `#` to its `]`."""
    names: tuple[str, ...]
    """Rule names and codes, as written. A comment that names no rule silences nothing."""
    whole_file: bool
    statement: Region | None
    """The logical line that the comment is on or, for a comment on a line of its own, directly above."""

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


def covering(ignores: Sequence[Ignore], location: Location) -> list[Ignore]:
    """The comments that reach a finding at `location`. The caller compares their names with its rule."""
    return [ignore for ignore in ignores if ignore.covers(location)]


def _in_cell(source: Source, cell: Cell) -> Iterator[Ignore]:
    lines = cell.program.lines
    starts = [line.offsets[0] for line in lines]
    for match in _DIRECTIVE.finditer(cell.text):
        index = bisect_right(starts, match.start()) - 1
        span = None
        if index >= 0 and match.start() < lines[index].offsets[-1]:
            line = lines[index]
            comments = ((start, end) for kind, start, end in tokens(line.code) if kind == "comment")
            if not any(line.offsets[start] <= match.start() < line.offsets[end] for start, end in comments):
                continue
        names = tuple(re.findall(r"[^\s,]+", match[2] or ""))
        if index >= 0 and "\n" not in cell.text[lines[index].offsets[-1] : match.start()]:
            span = cell.table.region(starts[index], lines[index].offsets[-1])
        yield Ignore(source.locate(cell, *match.span()), names, bool(match[1]), span)
