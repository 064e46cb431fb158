"""Parse a source with libcst, a block at a time and only when a block's body is asked for."""

import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from mlmistakes_lint.findings import Location
from mlmistakes_lint.sources.layout import Layout
from mlmistakes_lint.sources.limits import too_deep
from mlmistakes_lint.sources.magics import Line
from mlmistakes_lint.sources.source import Cell, Source, SourceError
from mlmistakes_lint.sources.statements import joined, top_level
from mlmistakes_lint.sources.syntax import explain

BLOCK_STATEMENTS = 20
CACHED_CHARACTERS = 200_000

_DEFINITION = re.compile(r"(?:def|class|async[ \t]+def)[ \t]+(\w+)")


class Block:
    """A run of whole top-level statements of one cell."""

    def __init__(
        self, source: Source, cell: Cell, statements: Sequence[Sequence[Line]], seen: Counter[str]
    ) -> None:
        self.source = source
        self.cell = cell
        self.statements = statements
        self.lines = [line for statement in statements for line in statement]
        self.ends_cell = self.lines[-1] is cell.program.lines[-1]
        self.runs: Sequence[str] = [line.run for line in statements[0] if line.run]
        """The paths that `%run` runs before this block."""
        definition = _DEFINITION.match(self.lines[0].code)
        self.defines: str | None = definition[1] if definition else None
        """The name, when the block is exactly one undecorated `def` or `class`."""
        code = joined(self.lines)
        seen[code] += 1
        self._key = (str(source.path), seen[code], code)  # Equal blocks must not share nodes.

    @cached_property
    def _result(self) -> cst.Module | str:
        """The tree, or the parser's complaint."""
        if passed := too_deep(self.lines):
            line, limit = passed
            place = f"line {self.cell.table.position(line.offsets[0])[0]}"
            place = place if self.cell.number is None else f"cell {self.cell.number}, {place}"
            raise SourceError(f"{place} is nested too deeply to check: the limit is {limit}")
        return _TREES.parse(self._key)

    @cached_property
    def body(self) -> Sequence[cst.BaseStatement]:
        """Empty when the block does not parse. Raises `SourceError` past a limit of nesting."""
        return () if isinstance(self._result, str) else self._result.body

    @cached_property
    def layout(self) -> Layout:
        assert not isinstance(self._result, str), "a block that does not parse has no nodes"
        return Layout(self._result, self.statements)

    @property
    def error(self) -> tuple[Location, str] | None:
        if not isinstance(self._result, str):
            return None
        start, end, message = explain(self.statements, self._result)
        return self.source.locate(self.cell, start, end), message


@dataclass(frozen=True, slots=True)
class Parsed:
    blocks: Sequence[Block]
    """The blocks of the cells that parse."""
    errors: Sequence[tuple[Location, str]]
    """The first syntax error of each cell that does not."""


def parse(source: Source) -> Parsed:
    """Parse every cell. Raises `SourceError` past a limit of nesting."""
    parsed: list[Block] = []
    errors = []
    seen: Counter[str] = Counter()
    for cell in source.cells:
        found = _cell_blocks(source, cell, seen)
        if error := next(filter(None, (block.error for block in found)), None):
            errors.append(error)
        else:
            parsed += found
    return Parsed(parsed, errors)


def blocks(source: Source) -> Sequence[Block]:
    """The blocks of every cell, none of them parsed yet."""
    seen: Counter[str] = Counter()
    return [block for cell in source.cells for block in _cell_blocks(source, cell, seen)]


def _cell_blocks(source: Source, cell: Cell, seen: Counter[str]) -> list[Block]:
    return [Block(source, cell, run, seen) for run in _runs(top_level(cell.program.lines), bool(cell.runs))]


def _runs(statements: Sequence[list[Line]], has_runs: bool) -> Iterator[list[list[Line]]]:
    """Cut around each definition, before each `%run`, and wherever a block grows long."""
    run: list[list[Line]] = []
    for statement in statements:
        defines = _DEFINITION.match(statement[0].code)
        if run and (
            defines or len(run) == BLOCK_STATEMENTS or (has_runs and any(line.run for line in statement))
        ):
            yield run
            run = []
        run.append(statement)
        if defines:
            yield run
            run = []
    if run:
        yield run


class _Trees:
    """The blocks parsed most recently, so that an edit or a second importer parses only what is new."""

    def __init__(self) -> None:
        self._trees: dict[tuple[str, int, str], cst.Module | str] = {}
        self._size = 0
        self._lock = threading.Lock()

    def parse(self, key: tuple[str, int, str]) -> cst.Module | str:
        with self._lock:
            tree = self._trees.pop(key, None)
            if tree is None:
                tree = _parse(key[-1])
                self._size += len(key[-1])
            self._trees[key] = tree
            while self._size > CACHED_CHARACTERS:
                oldest = next(iter(self._trees))
                self._size -= len(oldest[-1])
                del self._trees[oldest]
            return tree


_TREES = _Trees()


def _parse(code: str) -> cst.Module | str:
    try:
        return cst.parse_module(code)
    except cst.ParserSyntaxError as error:
        return error.message
    except (SyntaxError, ValueError, cst.CSTLogicError) as error:
        return str(error)
