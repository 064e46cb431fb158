"""Cuts a cell into the runs of statements that are parsed together, and tells what their text shows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from weakref import WeakKeyDictionary

from mlmistakes_lint.sources.cell import Cell
from mlmistakes_lint.sources.notebooks.magics import Line
from mlmistakes_lint.sources.parsing.limits import too_deep
from mlmistakes_lint.sources.parsing.top_level import DEFINITION, IMPORT, method_bodies, top_level

BLOCK_LINES = 10


class Piece:
    """The text of a block. It holds no tree, and lasts as long as its cell, however many walks use that."""

    def __init__(self, cell: Cell, lines: Sequence[Line]) -> None:
        definition = _definition(lines)
        self.lines = lines
        self.code = "".join([line.code + "\n" for line in lines])
        self.ends_cell = lines[-1] is cell.program.lines[-1]
        self.runs = [line.run for line in lines if line.run] if cell.runs else ()
        self.defines = definition[2] if definition else None
        self.is_class = bool(definition and definition[1] == "class")
        self.decorators = [line.code for line in takewhile(lambda line: line.code[0] == "@", lines)]
        self.imports = _is_import(lines[0])

    @cached_property
    def passed_limit(self) -> tuple[int, str] | None:
        return too_deep(self.lines)

    @cached_property
    def methods(self) -> Mapping[tuple[str, str], str]:
        return method_bodies(self.lines)


_PIECES: WeakKeyDictionary[Cell, list[Piece]] = WeakKeyDictionary()


def pieces(cell: Cell) -> list[Piece]:
    if cell not in _PIECES:
        _PIECES[cell] = [Piece(cell, lines) for lines in _cut(cell) if lines]
    return _PIECES[cell]


def _definition(statement: Sequence[Line]) -> re.Match[str] | None:
    return DEFINITION.match(next((line.code for line in statement if line.code[0] != "@"), ""))


def _is_import(line: Line) -> bool:
    return bool(IMPORT.fullmatch(line.code))


def _cut(cell: Cell) -> Iterator[list[Line]]:
    """Cut around definitions and runs of imports, before each `%run`, and where a block has grown long."""
    block: list[Line] = []
    defined = imported = False
    for statement in top_level(cell.program.lines):
        defines, imports = bool(_definition(statement)), _is_import(statement[0])
        runs = cell.runs and any(line.run for line in statement)
        if defined or defines or runs or imports != imported or (len(block) >= BLOCK_LINES and not imports):
            yield block
            block = []
        block += statement
        defined, imported = defines, imports
    yield block
