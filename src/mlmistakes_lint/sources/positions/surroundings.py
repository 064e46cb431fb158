"""What a repair needs beyond one site: the file's other statements, and the layout around a node."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlmistakes_lint.findings import Edit
from mlmistakes_lint.sources.positions.site import Site

if TYPE_CHECKING:
    from mlmistakes_lint.sources.source import Source


def statements_of(source: Source) -> list[Site]:
    """The top-level statements of all cells, in order."""
    from mlmistakes_lint.sources.parsing.parse import blocks

    return [Site(block, node) for block in blocks(source) for node in block.body]


def lines_after(statement: Site, lines: list[str]) -> Edit:
    """Add lines below a statement, beside it. A comment at its end stays where it is."""
    _, end = _offsets(statement)
    end += len(statement.block.cell.text[end:].partition("\n")[0])
    text = "".join(f"\n{statement.indent}{line}" for line in lines)
    return Edit(statement.block.source.locate(statement.block.cell, end, end), text)


def without_line(statement: Site) -> Edit | None:
    """Delete a statement with its line, or leave its comment there. None if it shares the line with code."""
    text = statement.block.cell.text
    start, end = _offsets(statement)
    first = text.rfind("\n", 0, start) + 1
    rest = text[end:].partition("\n")[0]
    if text[first:start].strip() or rest.strip()[:1] not in ("", "#"):
        return None
    if rest.strip():
        return _deletion(statement, start, end + rest.index("#"))
    end += len(rest)
    if end + 1 < len(text):
        return _deletion(statement, first, end + 1)
    return _deletion(statement, max(first - 1, 0), end)


def without_item(items: list[Site], item: Site) -> Edit | None:
    """Delete one of several arguments or elements with its comma. None if another's comment would go too."""
    index = items.index(item)
    start, end = _offsets(item)
    if index + 1 < len(items):
        return _deletion(item, start, _offsets(items[index + 1])[0])
    if index == 0:
        return None
    _, previous = _offsets(items[index - 1])
    return None if "#" in item.block.cell.text[previous:start] else _deletion(item, previous, end)


def _offsets(site: Site) -> tuple[int, int]:
    return site.block.cell.table.span(site.location.region)


def _deletion(site: Site, start: int, end: int) -> Edit:
    return Edit(site.block.source.locate(site.block.cell, start, end), "")
