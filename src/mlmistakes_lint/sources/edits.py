"""Apply text edits to a file's bytes, leaving every other byte as it is."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mlmistakes_lint.findings import Edit, Fix
from mlmistakes_lint.sources.cell import LINE_END, LineTable
from mlmistakes_lint.sources.errors import EditError
from mlmistakes_lint.sources.notebooks.stored import StoredCell
from mlmistakes_lint.sources.source import Cell, Source

__all__ = ["EditError", "apply_edits", "offer"]

_NON_ASCII_ESCAPE = re.compile(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")


class _Document(NamedTuple):
    """A file's text as it is stored."""

    text: str
    table: LineTable | None
    """None in a notebook."""
    ascii_only: bool
    """It is a notebook that escapes all other characters."""


def offer(source: Source, fix: Fix) -> Fix | None:
    """The fix as it is to be written, for every front end alike. None if it cannot be made in this file."""
    if not fix.edits or any(edit.location.path != str(source.path) for edit in fix.edits):
        return None
    try:
        edits = tuple(_written(source, edit) for edit in dict.fromkeys(fix.edits))
        _in_order(edits)
    except EditError:
        return None
    return Fix(fix.title, edits)


def apply_edits(source: Source, edits: Iterable[Edit]) -> bytes:
    """The file's new bytes. Insertions at one place keep their order, and a repeated edit counts once.

    Raises `EditError` if the edits overlap, or cannot be written where they belong.
    """
    document = _document(source)
    parts, position = [], 0
    for edit in _in_order([_written(source, each) for each in dict.fromkeys(edits)]):
        start, end = _span(source, edit)
        parts += [document.text[position:start], edit.on_disk or ""]
        position = end
    return _encode("".join(parts) + document.text[position:], source.encoding)


@lru_cache(maxsize=1)
def _document(source: Source) -> _Document:
    text = source.decoded()
    if source.data is None or _encode(text, source.encoding) != source.data:
        raise EditError("the file cannot be written back byte for byte")
    if not source.stored:
        return _Document(text, LineTable(text), False)
    return _Document(text, None, text.isascii() and bool(_NON_ASCII_ESCAPE.search(text)))


def _written(source: Source, edit: Edit) -> Edit:
    """The edit with its text as it must stand in the cell, and in the file."""
    cell = _cell(source, edit)
    if edit.on_disk is not None:
        return edit
    text = stored = _escaped(cell, edit)
    if source.data is not None:
        document = _document(source)
        if document.table:
            stored = text.replace("\n", _line_end(document.text, _span(source, edit)[0]))
        else:
            stored = _as_json(text, source.stored[edit.location.cell or 0], document.ascii_only)
        _encode(stored, source.encoding)
    return Edit(edit.location, text, stored)


def _span(source: Source, edit: Edit) -> tuple[int, int]:
    """Within the stored text."""
    if table := _document(source).table:
        return table.span(edit.location.region)
    stored = source.stored[edit.location.cell or 0]
    start, end = stored.span(edit.location.region)
    return stored.start + start, stored.start + end


def _in_order(edits: Iterable[Edit]) -> list[Edit]:
    def ends(edit: Edit) -> tuple[tuple[int, ...], tuple[int, ...]]:
        cell, region = edit.location.cell or 0, edit.location.region
        return (cell, region.line, region.column), (cell, region.end_line, region.end_column)

    ordered = sorted(edits, key=ends)
    if any(ends(second)[0] < ends(first)[1] for first, second in pairwise(ordered)):
        raise EditError("two edits overlap")
    return ordered


def _escaped(cell: Cell, edit: Edit) -> str:
    """The edit's text as it must stand in the cell: escaped, if it falls inside a magic's string."""
    start, end = cell.table.span(edit.location.region)
    text = edit.text
    around = cell.program.quoted_at(start)
    if around != cell.program.quoted_at(end):
        raise EditError("the edit reaches out of a magic's string")
    for quoted in around:
        if "\n" in text and not quoted.multiline:
            raise EditError("a line magic cannot hold a second line")
        quote = quoted.opening[-1]
        escaped = text.replace("\\", "\\\\").replace(quote, "\\" + quote).replace("\n", "\\n")
        if escaped != text and quoted.opening[0] in "rR":
            raise EditError("the new code cannot be written in a magic's raw string")
        text = escaped
    return text


def _cell(source: Source, edit: Edit) -> Cell:
    location = edit.location
    cell = source.cell_at(location)
    try:
        if cell and cell.lines(*cell.table.span(location.region)) == location.lines:
            return cell
    except IndexError:
        pass
    raise EditError("the code has changed since the edit was made")


def _encode(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding, "surrogatepass")
    except UnicodeError:
        raise EditError(f"the new code cannot be written in {encoding}") from None


def _line_end(text: str, offset: int) -> str:
    """The line end in use at `offset`."""
    match = LINE_END.search(text, offset) or LINE_END.search(text)
    return match[0] if match else "\n"


def _as_json(text: str, stored: StoredCell, ascii_only: bool) -> str:
    """The text as the inside of a JSON string. In a list of lines, each new line gets a string of its own."""
    lines = [json.dumps(line, ensure_ascii=ascii_only)[1:-1] for line in text.split("\n")]
    line_end = "" if stored.joiner else json.dumps(_line_end(stored.source, 0))[1:-1]
    if stored.raw.startswith("["):
        (start, end), *rest = stored.items
        between = stored.raw[end : rest[0][0]] if rest else "," + stored.raw[1:start]
        line_end += f'"{between}"'
    return line_end.join(lines)
