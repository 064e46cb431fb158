"""Code frames: the places of one finding's story, each underlined and labelled."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from mlmistakes_lint.findings import Finding, Location
from mlmistakes_lint.report.screen import Line, Screen, cells
from mlmistakes_lint.report.text import printable

_MOST_LINES = 4
"""A longer stretch of code is cut short."""
_UNWRAPPED_WIDTH = 160
_STEP_COLOUR = "blue"


@dataclass(frozen=True, slots=True)
class Mark:
    location: Location
    label: str
    primary: bool


def frames(finding: Finding, colour: str, screen: Screen) -> Iterator[Line]:
    story = marks(finding)
    frame = _Frame(screen, len(str(max(mark.location.region.end_line for mark in story))) + 2, colour)
    corner = "╭─"
    for title, group in groupby(story, lambda mark: (mark.location.path, mark.location.cell_name)):
        yield [frame.edge(corner), (printable(", ".join(filter(None, title))), "dim")]
        corner = "├─"
        yield from frame.excerpts(list(group))
    if finding.fix is None:
        yield [frame.edge("╰─", "")]
        return
    label = "--fix: " if finding.location.path else "repair: "
    indent = frame.gutter + len(f" ╰─ {label}")
    first, *rest = screen.wrap(printable(finding.fix.title), indent)
    yield [frame.edge("╰─"), (label, "bold green"), (first, "green")]
    for text in rest:
        yield [(" " * indent + text, "green")]


def marks(finding: Finding) -> list[Mark]:
    """The trace, with the finding's own place in it: before the first step that lies further down."""
    at = finding.location
    story = [Mark(step.location, step.message, step.location == at) for step in finding.trace]
    if not any(mark.primary for mark in story):
        later = (
            index
            for index, mark in enumerate(story)
            if mark.location.path == at.path and _position(mark.location) > _position(at)
        )
        story.insert(next(later, len(story)), Mark(at, "", primary=True))
    return story


def pieces(location: Location, more: str) -> Iterator[tuple[int, str, str, str]]:
    """Each line to show: its number, and its printable text before, inside and after the region.

    `more` ends the last one if lines are left out.
    """
    region = location.region
    for number, line in enumerate(location.lines[:_MOST_LINES] or ("",), region.line):
        start = region.column - 1 if number == region.line else len(line) - len(line.lstrip())
        end = region.end_column - 1 if number == region.end_line else len(line)
        is_cut = number == region.line + _MOST_LINES - 1 < region.end_line
        parts = line[:start], line[start:end], more if is_cut else line[end:].rstrip()
        before, marked, after = (printable(part.replace("\t", "    ")) for part in parts)
        yield number, before, marked, after


def _position(location: Location) -> tuple[int, int, int]:
    return location.cell or 0, location.region.line, location.region.column


class _Frame:
    def __init__(self, screen: Screen, gutter: int, colour: str) -> None:
        self.screen = screen
        self.gutter = gutter
        self.colour = colour
        self.room = (screen.width or _UNWRAPPED_WIDTH) - gutter - len(" │ ")

    def edge(self, glyphs: str, after: str = " ", number: int | str = "") -> tuple[str, str]:
        return f"{number:>{self.gutter}} {self.screen.glyphs(glyphs)}{after}", "dim"

    def excerpts(self, marks: list[Mark]) -> Iterator[Line]:
        """The marks of one file or cell. Marks that follow each other on a line share its text."""
        shown: tuple[int, str] | None = None
        for mark in marks:
            colour = self.colour if mark.primary else _STEP_COLOUR
            lines = pieces(mark.location, self.screen.glyphs(" …"))
            rows = [(number, *self._fitted(*parts)) for number, *parts in lines]
            if shown and mark.location.region.line - shown[0] not in (0, 1):
                yield [self.edge("┆", "")]
            for number, before, marked, after in rows:
                if shown != (number, before + marked + after):
                    code = [(before, ""), (marked, f"bold {colour}" if mark.primary else ""), (after, "")]
                    yield [self.edge("│", number=number), *code]
                    shown = (number, before + marked + after)
            extents = [(cells(before), cells(before + marked)) for _, before, marked, _ in rows if marked]
            start = min((start for start, _ in extents), default=cells(rows[0][1]))
            end = max((end for _, end in extents), default=start + 1)
            yield from self._underline(start, end, mark, colour)

    def _fitted(self, before: str, marked: str, after: str) -> tuple[str, str, str]:
        """Cut a line down to the screen: first what follows the region, then what precedes it."""
        if cells(before + marked + after) <= self.room:
            return before, marked, after
        dots = self.screen.glyphs("…")
        lead = max(self.room - cells(marked) - 1, self.room // 2)
        if cells(before) > lead:
            before = dots + _within(before[::-1], lead - 1)[::-1]
        room = self.room - cells(before)
        if cells(marked + after) <= room:
            return before, marked, after
        if cells(marked) >= room:
            return before, _within(marked, room - 1) + dots, ""
        return before, marked, _within(after, room - cells(marked) - 1) + dots

    def _underline(self, start: int, end: int, mark: Mark, colour: str) -> Iterator[Line]:
        edge = self.edge("│")
        stroke = " " * start + self.screen.glyphs("━" if mark.primary else "─") * (end - start)
        label = printable(mark.label)
        if not label or end + 1 + cells(label) <= self.room:
            yield [edge, (f"{stroke} {label}".rstrip(), colour)]
            return
        if cells(label) < start:
            yield [edge, (" " * (start - cells(label) - 1) + label + stroke[start - 1 :], colour)]
            return
        yield [edge, (stroke, colour)]
        indent = max(0, min(start, self.room - cells(label)))
        for text in self.screen.wrap(label, len(edge[0]) + indent):
            yield [edge, (" " * indent + text, colour)]


def _within(text: str, columns: int) -> str:
    """The longest start of `text` that fits."""
    text = text[:columns]
    while cells(text) > columns:
        text = text[:-1]
    return text
