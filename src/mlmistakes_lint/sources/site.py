"""A node in the user's code: cheap to make, and able to say where it is when someone asks."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from mlmistakes_lint.findings import Edit, Location
from mlmistakes_lint.sources.spelling import canonical, one_line

if TYPE_CHECKING:
    import libcst as cst

    from mlmistakes_lint.sources.magics import Quoted
    from mlmistakes_lint.sources.parse import Block

BRIEF_LENGTH = 50

_INDENT = re.compile(r"[ \t]*")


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
        return self._locate(*self._span())

    @property
    def text(self) -> str:
        """The node's source text. Inside a magic's string, that is the code without the escapes."""
        start, end = self._span()
        return self._code() if self._quoted(start) else self.block.cell.text[start:end]

    @property
    def brief(self) -> str:
        """The text on one line, shortened for a message."""
        from mlmistakes_lint.sources.layout import printed

        text = one_line(self._code() if self._header else printed(self.node), BRIEF_LENGTH + 1)
        return text if len(text) <= BRIEF_LENGTH else text[: BRIEF_LENGTH - 3].rstrip() + "..."

    @property
    def statement(self) -> Site:
        """The simple statement that holds the node, or the header of the compound statement that does."""
        return Site(self.block, self.block.layout.statement(self.node), header=True)

    @property
    def tokens(self) -> str:
        """The statement without layout, comments, quote style or trailing commas."""
        return canonical(self.statement._code())

    @property
    def parent(self) -> Site | None:
        """None for a top-level statement."""
        parent = self.block.layout.parent(self.node)
        return None if parent is None else self.at(parent)

    @property
    def indent(self) -> str:
        """What to put before a new line so that it stands beside this statement."""
        statement = self.block.layout.statement(self.node)
        placed = self.block.layout.placed(statement)
        line, at = placed.line_at(placed.span(statement)[0])
        start = line.offsets[len(line.indent)]
        if quoted := self._quoted(line.offsets[at]):
            return line.indent.removeprefix(quoted.indent)
        match = _INDENT.match(self.block.cell.lines(start, start)[0].lstrip("\f"))
        return match[0] if match else ""

    def at(self, node: cst.CSTNode) -> Site:
        """Another node of the same block."""
        return Site(self.block, node)

    def replace(self, text: str) -> Edit:
        return Edit(self.location, text)

    def before(self, text: str) -> Edit:
        start, _ = self._span()
        return Edit(self._locate(start, start), text)

    def after(self, text: str) -> Edit:
        _, end = self._span()
        return Edit(self._locate(end, end), text)

    def _locate(self, start: int, end: int) -> Location:
        return self.block.source.locate(self.block.cell, start, end)

    def _span(self) -> tuple[int, int]:
        """The node's offsets in the cell's text."""
        placed = self.block.layout.placed(self.node)
        (first, start), (last, end) = map(placed.line_at, placed.span(self.node, self._header))
        return first.offsets[start], last.offsets[end]

    def _code(self) -> str:
        """The node's text as the parser saw it."""
        placed = self.block.layout.placed(self.node)
        start, end = placed.span(self.node, self._header)
        return placed.code[start:end]

    def _quoted(self, offset: int) -> Quoted | None:
        around = (
            quoted
            for quoted in reversed(self.block.cell.program.quoted)
            if quoted.start <= offset <= quoted.end
        )
        return next(around, None)
