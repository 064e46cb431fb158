"""Where each character of a cell lies in the notebook's JSON."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

from mlmistakes_lint.findings import Region
from mlmistakes_lint.sources.cell import LineTable, clean

_PUNCTUATION = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
_DECODER = json.JSONDecoder()


class StoredCell:
    """The JSON value that holds one cell's source. Offsets in it count from its first character."""

    def __init__(self, raw: str, start: int, line: int, column: int, text: str) -> None:
        self.raw = raw
        self.start = start
        """The value's offset in the file's text."""
        self._line, self._column = line, column
        self._text = text

    @cached_property
    def items(self) -> list[tuple[int, int]]:
        """The span of each string, quotes included."""
        return [match.span() for match in _STRING.finditer(self.raw)]

    @cached_property
    def _values(self) -> list[str]:
        return [json.loads(self.raw[start:end]) for start, end in self.items]

    @cached_property
    def joiner(self) -> str:
        """What stands between the strings: early notebooks leave the line ends out."""
        return "" if clean("".join(self._values)) == self._text else "\n"

    @cached_property
    def source(self) -> str:
        """The cell's text with its own line ends."""
        return self.joiner.join(self._values)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(value) + len(self.joiner) for value in self._values[:-1])]

    @cached_property
    def _tables(self) -> tuple[LineTable, LineTable]:
        return LineTable(self.source), LineTable(self.raw, self._line)

    def span(self, region: Region) -> tuple[int, int]:
        """The stretch of `raw` that holds a region of the cell."""
        start, end = self._tables[0].span(region)
        at_line_start = region.end_column == 1 or start == end
        return self._offset(start, later=True), self._offset(end, later=at_line_start)

    def on_disk(self, region: Region) -> Region:
        positions = [self._tables[1].position(offset) for offset in self.span(region)]
        start, end = (
            (line, column + self._column - 1 if line == self._line else column) for line, column in positions
        )
        return Region(*start, *end)

    def _offset(self, offset: int, later: bool) -> int:
        """Between two strings, `later` chooses the start of the second over the end of the first."""
        if not self.items:
            return 0
        index = bisect_right(self._starts, offset) - 1
        while not later and not self.joiner and index and self._starts[index] == offset:
            index -= 1
        start, end = self.items[index]
        within = offset - self._starts[index]
        for count, character in enumerate(_CHARACTER.finditer(self.raw, start + 1, end - 1)):
            if count == within:
                return character.start()
        return end - 1


def stored_cells(document: str, texts: dict[int, str]) -> dict[int, StoredCell]:
    """Find the cells that `texts` holds by number, in a notebook that is known to be valid JSON."""
    spans = _Scanner(document).sources()
    cells = {}
    line, line_start, position = 1, 0, 0
    for number, span in enumerate(spans, 1):
        if span is None or number not in texts:
            continue
        start, end = span
        line += document.count("\n", position, start)
        if (returns := document.count("\r", position, start)) > 0:
            line += returns - document.count("\r\n", position, start)
        line_start = max(line_start, *(document.rfind(mark, position, start) + 1 for mark in "\r\n"))
        position = start
        cells[number] = StoredCell(document[start:end], start, line, start - line_start + 1, texts[number])
    return cells


_Spans = list[tuple[int, int] | None]


class _Scanner:
    """Steps through the notebook's outer structure, and lets `json` skip all else at the speed of C."""

    def __init__(self, document: str) -> None:
        self.document = document
        self.position = 0

    def sources(self) -> _Spans:
        """The span of each cell's source, in format 4 or 3."""
        found: dict[str, _Spans] = {}
        version = 4
        for key in self._keys():
            if key == "cells":
                found[key] = self._cells("source")
            elif key == "worksheets":
                found[key] = self._each(lambda: self._member("cells", lambda: self._cells("input")))
            elif key == "nbformat":
                version = self._value()
        return found.get("worksheets" if version == 3 else "cells", [])

    def _cells(self, key: str) -> _Spans:
        return self._each(lambda: self._member(key, self._span) or [None])

    def _span(self) -> _Spans:
        start = self.position
        self._value()
        return [(start, self.position)]

    def _member(self, wanted: str, read: Callable[[], _Spans]) -> _Spans:
        found: _Spans = []
        for key in self._keys():
            if key == wanted:
                found = read()
        return found

    def _each(self, read: Callable[[], _Spans]) -> _Spans:
        return [span for _ in self._entries("[", "]") for span in read()]

    def _keys(self) -> Iterator[str]:
        """Stop at each member's value; skip it if the caller did not read it."""
        for _ in self._entries("{", "}"):
            key = self._value()
            self._peek()
            start = self.position
            yield key
            if self.position == start:
                self._value()

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        if self._peek() != opening:
            self._value()
            return
        self.position += 1
        while self._peek() != closing:
            yield
        self.position += 1

    def _peek(self) -> str:
        if gap := _PUNCTUATION.match(self.document, self.position):
            self.position = gap.end()
        return self.document[self.position]

    def _value(self) -> Any:
        value, self.position = _DECODER.raw_decode(self.document, self.position)
        return value
