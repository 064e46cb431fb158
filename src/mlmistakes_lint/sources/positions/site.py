"""A node in the user's code: cheap to make, and able to say where it is when someone asks."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from mlmistakes_lint.findings import Edit, Location, Region
from mlmistakes_lint.sources.notebooks.magics import indentation
from mlmistakes_lint.sources.positions.spelling import canonical

if TYPE_CHECKING:
    import libcst as cst

    from mlmistakes_lint.sources.parsing.parse import Block
    from mlmistakes_lint.sources.positions.layout import Span


class Site:
    """Sites are equal when their nodes are the same object."""

    __slots__ = ("_header", "block", "node")

    def __init__(self, block: Block, node: cst.CSTNode, header: bool = False) -> None:
        self.block = block
        self.node = node
        self._header = header

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Site) and self.node is other.node

    def __hash__(self) -> int:
        return id(self.node) >> 4

    def __repr__(self) -> str:
        return f"Site({self.brief!r})"

    @property
    def path(self) -> Path:
        return self.block.source.path

    @property
    def location(self) -> Location:
        """Where the node is, with its own parentheses."""
        return self._locate(*self._span().offsets)

    @property
    def region(self) -> Region:
        """That of its `location`, without the search of a notebook's stored text."""
        return self.block.cell.table.region(*self._span().offsets)

    @property
    def text(self) -> str:
        """The node's source text. Inside a magic's string, that is the code without the escapes."""
        span = self._span()
        start, end = span.offsets
        return span.code if self.block.cell.program.quoted_at(start) else self.block.cell.text[start:end]

    @property
    def brief(self) -> str:
        """The text on one line, shortened for a message. Of a compound statement, the header."""
        return self.block.layout.brief(self.node)

    @property
    def statement(self) -> Site:
        """The simple statement that holds the node, or the header of the compound statement that does."""
        return Site(self.block, self.block.layout.statement(self.node), header=True)

    @property
    def tokens(self) -> str:
        """The statement without layout, comments, quote style or trailing commas."""
        return canonical(self.statement._span().code)

    @property
    def parent(self) -> Site | None:
        """None for a top-level statement."""
        parent = self.block.layout.parent(self.node)
        return None if parent is None else self.at(parent)

    @property
    def children(self) -> list[Site]:
        """The nodes directly inside this one, without white space and comments."""
        from mlmistakes_lint.sources.positions.layout import children

        return [Site(self.block, child) for child in children(self.node)]

    @property
    def indent(self) -> str:
        """What to put before a new line so that it stands beside this statement."""
        line, program = self.block.layout.line(self.node), self.block.cell.program
        start = line.offsets[len(line.indent)]
        if quoted := program.quoted_at(start):
            return line.indent.removeprefix(quoted[0].indent)
        return indentation(self.block.cell.lines(start, start)[0])

    def at(self, node: cst.CSTNode) -> Site:
        """Another node of the same block."""
        return Site(self.block, node)

    def replace(self, text: str) -> Edit:
        return Edit(self.location, text)

    def before(self, text: str) -> Edit:
        start, _ = self._span().offsets
        return Edit(self._locate(start, start), text)

    def after(self, text: str) -> Edit:
        _, end = self._span().offsets
        return Edit(self._locate(end, end), text)

    def _locate(self, start: int, end: int) -> Location:
        return self.block.source.locate(self.block.cell, start, end)

    def _span(self) -> Span:
        return self.block.layout.span(self.node, self._header)
