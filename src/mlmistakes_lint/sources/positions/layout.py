"""Parents and positions of a block's nodes, worked out one logical line at a time.

libcst finds positions by printing the tree, which costs twice a parse. Each logical line belongs to
exactly one node (a statement line, a decorator, or something with a suite), so only that node is printed.
"""

import dataclasses
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import libcst as cst

from mlmistakes_lint.sources.notebooks.magics import Line
from mlmistakes_lint.sources.parsing.lexer import line_end
from mlmistakes_lint.sources.parsing.methods import LazyBody
from mlmistakes_lint.sources.positions.printer import Printer
from mlmistakes_lint.sources.positions.spelling import shortened

BRIEF_LENGTH = 50

_VISIBLE = re.compile(r"[^ \t\f\n\\\ufeff]")
_LAYOUT_FIELD = re.compile(r"whitespace|lines|header|footer")
_SUITES = (cst.IndentedBlock, cst.SimpleStatementSuite)
_NODES = frozenset(each for each in vars(cst).values() if cst.CSTNode in getattr(each, "__mro__", ()))
_SEQUENCES = frozenset([tuple, list, LazyBody])
_EMPTY_MODULE = cst.Module(body=())
_EMPTY_SUITE = cst.IndentedBlock(body=())
_EMPTY_PARTS: dict[str, Any] = {
    "body": _EMPTY_SUITE,
    "cases": (cst.MatchCase(cst.MatchAs(), _EMPTY_SUITE),),
    "decorators": (),
    "orelse": None,
}


class Span(NamedTuple):
    """From `start` in the code of the first of `lines` to `end` in that of the last."""

    lines: Sequence[Line]
    start: int
    end: int

    @property
    def offsets(self) -> tuple[int, int]:
        """In the cell's text."""
        return self.lines[0].offsets[self.start], self.lines[-1].offsets[self.end]

    @property
    def code(self) -> str:
        """As the parser saw it."""
        code = "\n".join(line.code for line in self.lines)
        return code[self.start : len(code) - len(self.lines[-1].code) + self.end]


class Layout:
    def __init__(self, body: Sequence[cst.BaseStatement], lines: Sequence[Line]) -> None:
        self.lines = lines
        self._body = body
        self._parents: dict[int, cst.CSTNode | None] = dict.fromkeys(map(id, body))
        """By each node's `id`, since libcst hashes nodes in Python."""
        self._unvisited: list[cst.CSTNode] = list(reversed(body))
        self._printed: dict[cst.CSTNode, _Printed] = {}
        self._briefs: dict[cst.CSTNode, str] = {}

    def brief(self, node: cst.CSTNode) -> str:
        if node not in self._briefs:
            self._briefs[node] = shortened(first_line(node), BRIEF_LENGTH)
        return self._briefs[node]

    @cached_property
    def _rows(self) -> dict[cst.CSTNode, int]:
        return {owner: row for row, owner in enumerate(_owners(self._body))}

    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None:
        parents, unvisited, wanted = self._parents, self._unvisited, id(node)
        while wanted not in parents:
            if not unvisited:
                raise LookupError(f"the {type(node).__name__} is not a node of this block")
            parent = unvisited.pop()
            for child in reversed(children(parent)):
                parents[id(child)] = parent
                unvisited.append(child)
        return parents[wanted]

    def statement(self, node: cst.CSTNode) -> cst.CSTNode:
        """The small statement, or the compound statement or clause whose header holds the node."""
        return next(
            outer
            for outer in self._outwards(node)
            if outer in self._rows or isinstance(outer, cst.BaseSmallStatement)
        )

    def line(self, node: cst.CSTNode) -> Line:
        """The logical line on which a node starts."""
        return self.lines[self._rows[self._owner(node)]]

    def span(self, node: cst.CSTNode, header: bool = False) -> Span:
        """A node's span with its own parentheses; with `header`, a compound statement's up to its colon."""
        if node in self._rows or isinstance(node, cst.IndentedBlock):
            return self._whole_lines(node, header)
        owner, line = self._owner(node), self.line(node)
        suite = getattr(owner, "body", None)
        root = suite if suite is not None and any(suite is outer for outer in self._outwards(node)) else owner
        if root not in self._printed:
            self._printed[root] = _Printed(root, line)
        return Span([line], *self._printed[root].span(node))

    def _whole_lines(self, node: cst.CSTNode, header: bool) -> Span:
        suite = getattr(node, "body", None)
        owners = [node] if header else [node, *_owners([node])]
        rows = [self._rows[owner] for owner in owners if owner in self._rows]
        lines = self.lines[rows[0] : rows[-1] + 1]
        end = len(lines[-1].code.rstrip(" \t\f"))
        if header and isinstance(suite, cst.SimpleStatementSuite):
            end = lines[0].code.rfind(":", 0, self.span(suite.body[0]).start) + 1
        return Span(lines, len(lines[0].indent), end)

    def _owner(self, node: cst.CSTNode) -> cst.CSTNode:
        return next(outer for outer in self._outwards(node) if outer in self._rows)

    def _outwards(self, node: cst.CSTNode | None) -> Iterator[cst.CSTNode]:
        while node is not None:
            yield node
            node = self.parent(node)


class _Printed:
    """One logical line as libcst prints it. White space may differ, so the other characters are counted."""

    def __init__(self, root: cst.CSTNode, line: Line) -> None:
        self._printer = Printer(_without_suites(root))
        self._printed, self._read = (
            [at.start() for at in _VISIBLE.finditer(text)] for text in (self._printer.code, line.code)
        )
        if isinstance(root, cst.SimpleStatementSuite):
            del self._read[: len(self._read) - len(self._printed)]
        elif isinstance(root, cst.If) and line.code.startswith("elif", len(line.indent)):
            del self._read[: len("el")]

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        first = last = node
        if isinstance(node, cst.BaseExpression) and node.lpar:
            first, last = node.lpar[0], node.rpar[-1]
        start, end = (
            min(bisect_left(self._printed, offset), len(self._read))
            for offset in (self._printer.span(first)[0], self._printer.span(last)[1])
        )
        stop = self._read[max(end, 1) - 1] + 1
        return self._read[start] if start < end else stop, stop


def first_line(node: cst.CSTNode) -> str:
    """The node's code, or a compound statement's header, as libcst prints it. This needs no positions."""
    if isinstance(node, cst.Annotation):  # Only its parent knows whether to print `:` or `->`.
        node = node.annotation
    code = _EMPTY_MODULE.code_for_node(_without_suites(node))
    return code[: line_end(code, 0)[0]] if _has_suite(node) else code


def _has_suite(node: cst.CSTNode) -> bool:
    return isinstance(getattr(node, "body", None), _SUITES) or type(node) is cst.Match


def _without_suites(node: cst.CSTNode) -> cst.CSTNode:
    if not _has_suite(node):
        return node
    return node.with_changes(**{name: empty for name, empty in _EMPTY_PARTS.items() if hasattr(node, name)})


def _owners(nodes: Sequence[cst.CSTNode]) -> Iterator[cst.CSTNode]:
    """The node that each logical line belongs to, in the order of the text."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        if type(node) is cst.SimpleStatementLine or type(node) is cst.Decorator:
            yield node
        elif type(node) is cst.IndentedBlock:
            pending += reversed(node.body)
        elif _has_suite(node):
            yield from getattr(node, "decorators", ())
            yield node
            pending += reversed(children(node, ("body", "cases", "handlers", "orelse", "finalbody")))


def children(node: cst.CSTNode, fields: Sequence[str] = ()) -> list[cst.CSTNode]:
    """Without layout. Many times quicker than `node.children`, which rebuilds the node."""
    found: list[cst.CSTNode] = []
    for name in fields or _code_fields(type(node)):
        value = getattr(node, name, None)
        if not value:
            continue
        if type(value) in _NODES:
            found.append(value)
        elif type(value) in _SEQUENCES:
            found += value
    return found


def descendants(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """The node and all within it, each before its children."""
    pending = [node]
    while pending:
        yield (inner := pending.pop())
        pending += children(inner)[::-1]


@cache
def _code_fields(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind) if not _LAYOUT_FIELD.search(field.name))
