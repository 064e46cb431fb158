"""Parents and positions of a block's nodes, worked out for one top-level statement at a time."""

import dataclasses
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from mlmistakes_lint.sources.cell import LineTable
from mlmistakes_lint.sources.magics import Line
from mlmistakes_lint.sources.statements import joined

_VISIBLE = re.compile(r"[^ \t\f\n\\]")
_NO_CODE = re.compile(r"whitespace|lines|header|footer")
_SUITES = (cst.IndentedBlock, cst.SimpleStatementSuite)
_EMPTY = cst.Module(body=())


class Layout:
    def __init__(self, module: cst.Module, statements: Sequence[Sequence[Line]]) -> None:
        self._module = module
        self._statements = statements
        self._parents: dict[cst.CSTNode, cst.CSTNode | None] = {}
        self._unvisited = iter(module.body)
        self._placed: dict[cst.CSTNode, Placed] = {}

    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None:
        while node not in self._parents:
            top = next(self._unvisited, None)
            if top is None:
                raise LookupError(f"the {type(node).__name__} is not a node of this block")
            self._parents[top] = None
            pending: list[cst.CSTNode] = [top]
            for parent in pending:
                for child in _children(parent):
                    self._parents[child] = parent
                    pending.append(child)
        return self._parents[node]

    def statement(self, node: cst.CSTNode) -> cst.CSTNode:
        """The small statement, or the compound statement or clause whose header holds the node."""
        while not isinstance(node, cst.BaseSmallStatement | cst.Decorator) and not has_suite(node):
            parent = self.parent(node)
            if parent is None or isinstance(node, cst.SimpleStatementLine):
                break
            node = parent
        return node

    def placed(self, node: cst.CSTNode) -> "Placed":
        """The positions in the top-level statement that holds the node."""
        while (parent := self.parent(node)) is not None:
            node = parent
        if node not in self._placed:
            body, statements = self._module.body, self._statements
            if len(body) == len(statements):
                index = body.index(node)
                body, statements = body[index : index + 1], statements[index : index + 1]
            lines = [line for statement in statements for line in statement]
            self._placed[node] = Placed(self._module.with_changes(body=body), lines)
        return self._placed[node]


class Placed:
    """Some statements with their positions, as offsets in `code`."""

    def __init__(self, module: cst.Module, lines: Sequence[Line]) -> None:
        self.code = joined(lines)
        self._lines = lines
        self._line_ends = list(accumulate(len(line.code) + 1 for line in lines))
        self._ranges = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        self._printed = module.code
        self._table = LineTable(self._printed)

    def span(self, node: cst.CSTNode, header: bool = False) -> tuple[int, int]:
        """A node's span with its own parentheses; with `header`, a compound statement's up to its colon."""
        parenthesized = isinstance(node, cst.BaseExpression) and node.lpar
        first, last = (node.lpar[0], node.rpar[-1]) if parenthesized else (node, node)  # type: ignore[attr-defined]
        begin, finish = self._ranges[first].start, self._ranges[last].end
        start = self._table.offset(begin.line, begin.column + 1)
        end = self._table.offset(finish.line, finish.column + 1)
        if header and has_suite(node):
            inside = self._ranges[node.cases[0] if isinstance(node, cst.Match) else node.body].start  # type: ignore[attr-defined]
            end = self._printed.rfind(":", start, self._table.offset(inside.line, inside.column + 1)) + 1
        return (start, end) if self._printed == self.code else self._aligned(start, end)

    def line_at(self, offset: int) -> tuple[Line, int]:
        """The line that holds an offset of `code`, and the offset within that line."""
        index = min(bisect_left(self._line_ends, offset + 1), len(self._lines) - 1)
        line = self._lines[index]
        return line, min(offset - self._line_ends[index] + len(line.code) + 1, len(line.code))

    @cached_property
    def _visible(self) -> tuple[list[int], list[int]]:
        printed, read = (
            [match.start() for match in _VISIBLE.finditer(text)] for text in (self._printed, self.code)
        )
        return printed, read

    def _aligned(self, start: int, end: int) -> tuple[int, int]:
        """libcst does not print back all the white space that it read, so count the other characters."""
        printed, read = self._visible
        first, last = (
            min(max(index, 0), len(read) - 1)
            for index in (bisect_left(printed, start), bisect_left(printed, end) - 1)
        )
        return read[first], max(read[first], read[last] + 1)


def has_suite(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Match) or isinstance(getattr(node, "body", None), _SUITES)


def printed(node: cst.CSTNode) -> str:
    """The node's code as libcst prints it, which needs no positions."""
    return _EMPTY.code_for_node(node)


def _children(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """Many times quicker than `node.children`, which rebuilds the node."""
    for name in _fields(type(node)):
        value = getattr(node, name)
        if type(value) in (tuple, list):
            yield from value
        elif hasattr(value, "deep_clone"):
            yield value


@cache
def _fields(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind) if not _NO_CODE.search(field.name))
