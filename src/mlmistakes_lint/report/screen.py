"""Styled lines of text: in colour and wrapped at a terminal, plain anywhere else.

Layout is done by hand and rich only paints, since its own layout takes milliseconds a finding.
"""

import os
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TextIO

Span = tuple[str, str]
"""Text, and the rich style that it is shown in."""
Line = Sequence[Span]

LEVEL_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}

_PLAIN_GLYPHS = str.maketrans("│┆╭├╰─━…", "|:+++-^~")
_NARROWEST = 40


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._console = None
        self._unicode = False
        self.width: int | None = None
        """None where lines are not wrapped, as in a file or a pipe."""
        if stream.isatty() or os.environ.get("FORCE_COLOR"):
            from rich.console import Console

            self._console = Console(file=stream)
            self._unicode = not self._console.options.ascii_only
            self.width = max(self._console.width, _NARROWEST)

    def glyphs(self, drawing: str) -> str:
        """`drawing`, in ASCII unless the terminal can show box characters."""
        return drawing if self._unicode else drawing.translate(_PLAIN_GLYPHS)

    def wrap(self, text: str, indent: int = 0) -> list[str]:
        """Break `text` into lines that fit after `indent` columns."""
        if self.width is None or indent + len(text) <= self.width:
            return [text]
        return textwrap.wrap(text, max(self.width - indent, 10), break_on_hyphens=False)

    def write(self, lines: Iterable[Line]) -> None:
        if self._console is None:
            self._stream.write("".join(["".join([text for text, _ in line]) + "\n" for line in lines]))
            return
        from rich.segment import Segment, Segments
        from rich.style import Style

        segments = []
        for line in lines:
            segments += [Segment(text, Style.parse(style) if style else None) for text, style in line]
            segments.append(Segment.line())
        self._console.print(Segments(segments), end="", crop=False)


def cells(text: str) -> int:
    """How many columns `text` takes at a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if not unicodedata.combining(char)
    )


def with_code(lines: Iterable[str], style: str = "") -> Iterable[Line]:
    """Spans for wrapped prose, in which what stands between backticks is code."""
    inside = False
    for line in lines:
        spans = []
        for index, piece in enumerate(line.split("`")):
            if index:
                inside = not inside
                spans.append(("`", "dim"))
            spans.append((piece, "bold" if inside else style))
        yield spans
