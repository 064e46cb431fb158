"""Apply text edits to a file's bytes, leaving every other byte as it is."""

import json
import re
from collections.abc import Iterable

from mlmistakes_lint.findings import Edit
from mlmistakes_lint.sources.cell import LINE_END, LineTable
from mlmistakes_lint.sources.errors import EditError
from mlmistakes_lint.sources.notebooks.stored import StoredCell
from mlmistakes_lint.sources.source import Cell, Source

__all__ = ["EditError", "apply_edits", "written_text"]

_NON_ASCII_ESCAPE = re.compile(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")


def apply_edits(source: Source, edits: Iterable[Edit]) -> bytes:
    """The file's new bytes. Insertions at one place keep their order, and a repeated edit counts once.

    Raises `EditError` if the edits overlap, or cannot be written where they belong.
    """
    document = source.decoded()
    if source.data is None or _encode(document, source.encoding) != source.data:
        raise EditError("the file cannot be written back byte for byte")
    table = None if source.stored else LineTable(document)
    ascii_only = not table and document.isascii() and bool(_NON_ASCII_ESCAPE.search(document))
    changes = []
    for edit in dict.fromkeys(edits):
        text, region = written_text(source, edit), edit.location.region
        if table:
            start, end = table.span(region)
            text = text.replace("\n", _line_end(document, start))
        else:
            stored = source.stored[edit.location.cell or 0]
            start, end = (stored.start + offset for offset in stored.span(region))
            text = _as_json(text, stored, ascii_only)
        changes.append((start, end, text))
    parts, position = [], 0
    for start, end, text in sorted(changes, key=lambda change: change[:2]):
        if start < position:
            raise EditError("two edits overlap")
        parts += [document[position:start], text]
        position = end
    return _encode("".join(parts) + document[position:], source.encoding)


def written_text(source: Source, edit: Edit) -> str:
    """The edit's text as it must stand in the cell: escaped, if it falls inside a magic's string."""
    cell = _cell(source, edit)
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
