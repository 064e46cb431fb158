"""Parse a source with libcst, a block at a time and only when a block's body is asked for."""

import re
import symtable
import threading
import warnings
from collections import Counter, OrderedDict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

import libcst as cst

from mlmistakes_lint.findings import Location
from mlmistakes_lint.sources.notebooks.magics import Line
from mlmistakes_lint.sources.parsing.lexer import line_end
from mlmistakes_lint.sources.parsing.limits import MAX_CODE_CHARACTERS, too_deep
from mlmistakes_lint.sources.parsing.methods import class_tree
from mlmistakes_lint.sources.parsing.syntax_errors import (
    OF_PYTHON_2,
    Failure,
    explain,
    without_print_statements,
)
from mlmistakes_lint.sources.parsing.top_level import DEFINITION, IMPORT, method_bodies, top_level
from mlmistakes_lint.sources.positions.layout import Layout
from mlmistakes_lint.sources.source import Cell, LiveSource, Source, SourceError

BLOCK_LINES = 10
CACHED_CHARACTERS = 200_000
MOST_CACHED_CHARACTERS = 2_500_000
"""The cache grows towards this when a dropped tree is wanted again. A tree takes 100 bytes a character."""

_GROWTH = 20
_SIZE_OF_A_TREE = 20
"""What a tree costs besides its code, in characters."""
_LARGE_CLASS = 1_500
"""In characters."""

_Key = tuple[str, int, str]
_Piece = tuple[Sequence[Line], str, re.Match[str] | None]
"""The lines of a block, their code, and what they define."""
_PIECES: WeakKeyDictionary[Cell, list[_Piece]] = WeakKeyDictionary()
"""A module is cut once, however many walks import it."""


class Block:
    """A run of whole top-level statements of one cell."""

    def __init__(self, source: Source, cell: Cell, piece: _Piece, seen: Counter[str]) -> None:
        lines, code, definition = piece
        self.source = source
        self.cell = cell
        self.ends_cell = lines[-1] is cell.program.lines[-1]
        self.runs: Sequence[str] = [line.run for line in lines if line.run] if cell.runs else ()
        """The paths that `%run` runs before this block."""
        self.defines: str | None = definition[2] if definition else None
        """The name, when the block is exactly one `def` or `class`."""
        self._is_class = bool(definition and definition[1] == "class")
        self.is_plain_function = bool(definition and not self._is_class and lines[0].code[0] != "@")
        self.imports = _is_import(lines[0])
        """Whether it holds imports, and then nothing else."""
        self.length = len(lines)
        """In logical lines."""
        self._lines = lines
        seen[code] += 1
        self._key = (str(source.path), seen[code], code)  # Equal blocks must not share nodes.

    @cached_property
    def body(self) -> Sequence[cst.BaseStatement]:
        """Empty when the block does not parse, `print` statements aside, or passes a limit."""
        tree = self._tree
        return tree.module.body if isinstance(tree, _Tree) and tree.module else ()

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.body, self._lines)

    @property
    def declares(self) -> Collection[str]:
        """The name that it defines, and those of the classes inside."""
        return {self.defines or "", *re.findall(r"class[ \t]+(\w+)", self._key[-1])}

    @property
    def statements(self) -> list[str]:
        """The code of each logical line."""
        return [line.code for line in self._lines]

    @property
    def decorators(self) -> list[str]:
        """The text of those on what it defines."""
        return [line.code for line in takewhile(lambda line: line.code.startswith("@"), self._lines)]

    def text_of(self, cls: str, method: str) -> str:
        """The code of a method's body."""
        return self._methods.get((cls, method), "")

    @cached_property
    def _methods(self) -> Mapping[tuple[str, str], str]:
        return method_bodies(self._lines)

    @property
    def code(self) -> str:
        """As the parser sees it."""
        return self._key[-1]

    @property
    def is_parsed(self) -> bool:
        return "_tree" in vars(self)

    def is_surely_python(self) -> bool:
        """Whether the running Python's own parser takes it. That is many times quicker than making a tree."""
        return not too_deep(self._lines) and _compiles(self.code)

    def syntax_error(self) -> tuple[Location, str] | None:
        """Raises `SourceError` if the code may be right, but cannot be parsed."""
        tree = self._tree
        failure = tree.parser.failure if isinstance(tree, _Tree) else tree
        if failure is None:
            return None
        location = self.source.locate(self.cell, *failure.span(self._lines))
        if failure.refused:
            raise SourceError(f"{location.in_words} cannot be checked: {failure.message}")
        return location, failure.message

    @cached_property
    def _tree(self) -> "_Tree | Failure":
        if passed := too_deep(self._lines):
            row, limit = passed
            offset = sum(len(line.code) + 1 for line in self._lines[:row])
            return Failure(offset, offset, f"it passes the limit of {limit}", refused=True)
        return _TREES.get(self._key, self._new_tree)

    def _new_tree(self) -> "_Tree":
        parser = _Parser(self.code)
        if self._is_class and len(self.code) > _LARGE_CLASS and self.is_surely_python():
            return _Tree(class_tree(self._lines, parser.parse), parser)
        return _Tree(parser.parse(self.code), parser)


@dataclass(frozen=True, slots=True)
class Parsed:
    blocks: Sequence[Block]
    """The blocks of the cells that parse, or would but for the `print` statements of Python 2."""
    errors: Sequence[tuple[Location, str]]
    """The first syntax error of each cell that does not. A statement of Python 2 is told once."""


def parse(source: Source, *, to_run: bool = True, cells: Sequence[Cell] = ()) -> Parsed:
    """Check the syntax of these `cells`, or of all. Raises `SourceError` past a limit of size or nesting.

    Definitions and imports get their trees only when asked for, and so does all else unless it is `to_run`.
    """
    if _too_large(source):
        raise SourceError(f"too large to check: over {MAX_CODE_CHARACTERS:,} characters of code")
    _TREES.trim()
    parsed: list[Block] = []
    errors: list[tuple[Location, str]] = []
    seen: Counter[str] = Counter()
    for cell in cells or source.cells:
        found = _cell_blocks(source, cell, seen)
        doubted = (each for each in found if (to_run and _runs_code(each)) or not each.is_surely_python())
        if error := next(filter(None, (block.syntax_error() for block in doubted)), None):
            repeats = error[1].startswith(OF_PYTHON_2) and any(error[1] == each for _, each in errors)
            errors += [] if repeats else [error]
        if not error or all(_compiles(without_print_statements(each.code)) and each.body for each in found):
            parsed += found
    return Parsed(parsed, errors)


def _runs_code(block: Block) -> bool:
    return not (block.defines or block.imports)


def blocks(source: Source) -> Sequence[Block]:
    """The blocks of every cell, none of them parsed yet. A source past the limit of size has none."""
    if _too_large(source):
        return []
    seen: Counter[str] = Counter()
    return [block for cell in source.cells for block in _cell_blocks(source, cell, seen)]


@lru_cache(maxsize=4096)
def _compiles(code: str) -> bool:
    """Remembered, since a file is checked again in each round that walks it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(code, "", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _too_large(source: Source) -> bool:
    return sum(len(cell.text) for cell in source.cells) > MAX_CODE_CHARACTERS


def _cell_blocks(source: Source, cell: Cell, seen: Counter[str]) -> list[Block]:
    if not isinstance(source, LiveSource):
        return _new_blocks(source, cell, seen)
    if cell not in source.blocks:
        source.blocks[cell] = _new_blocks(source, cell, source.seen)
    return source.blocks[cell]


def _new_blocks(source: Source, cell: Cell, seen: Counter[str]) -> list[Block]:
    if cell not in _PIECES:
        cut = filter(None, _cut(cell))
        _PIECES[cell] = [
            (each, "".join([line.code + "\n" for line in each]), _definition(each)) for each in cut
        ]
    return [Block(source, cell, piece, seen) for piece in _PIECES[cell]]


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


@dataclass(slots=True)
class _Parser:
    """Parses a block's code, whole or in parts. It does not hold the tree, which would make a cycle."""

    code: str
    size: int = _SIZE_OF_A_TREE
    """What has been parsed so far, in characters."""
    failure: Failure | None = None

    def parse(self, code: str) -> cst.Module | None:
        self.size += len(code) - sum(map(len, code.split('"""')[1::2]))
        tree = _parse(code)
        if isinstance(tree, cst.Module):
            return tree
        whole = tree if code is self.code else _parse(self.code)
        self.failure = whole if isinstance(whole, Failure) else tree
        again = tree if (modern := without_print_statements(code)) == code else _parse(modern)
        return again if isinstance(again, cst.Module) else None


class _Tree(NamedTuple):
    module: cst.Module | None
    parser: _Parser


class _Trees:
    """The blocks parsed most recently, so that an edit or a second importer parses only what is new."""

    def __init__(self) -> None:
        self._trees: OrderedDict[_Key, _Tree] = OrderedDict()
        self._size = 0
        self._counted: dict[_Key, int] = {}
        """The trees in use, which may yet grow, each with its share of the size."""
        self._room = 0
        self._dropped: set[int] = set()
        self._lock = threading.Lock()

    def get(self, key: _Key, make: Callable[[], _Tree]) -> _Tree:
        with self._lock:
            if key in self._trees:
                self._counted.setdefault(key, self._trees[key].parser.size)
            else:
                self._trees[key], self._counted[key] = make(), 0
                if hash(key) in self._dropped:
                    self._room += _GROWTH * self._trees[key].parser.size
            self._trees.move_to_end(key)
            return self._trees[key]

    def trim(self) -> None:
        """Only between programs: within one, a block must give the same nodes each time."""
        with self._lock:
            self._size += sum(self._trees[key].parser.size - size for key, size in self._counted.items())
            self._counted.clear()
            while self._size > min(CACHED_CHARACTERS + self._room, MOST_CACHED_CHARACTERS):
                key, tree = self._trees.popitem(last=False)
                self._dropped.add(hash(key))
                self._size -= tree.parser.size


_TREES = _Trees()


def _parse(code: str) -> cst.Module | Failure:
    try:
        return cst.parse_module(code)
    except (cst.ParserSyntaxError, cst.CSTLogicError, SyntaxError, ValueError) as error:
        if (spaced := _indented_by_spaces(code)) != code and _compiles(code):
            return _parse(spaced)
        return explain(code, getattr(error, "message", None) or str(error))


def _indented_by_spaces(code: str) -> str:
    """The code with a space for each tab that indents a statement, since libcst refuses some mixtures.

    Python takes only those whose blocks are the same when a tab is one column wide.
    """
    lines, start = [], 0
    while start < len(code):
        end = line_end(code, start)[0] + 1
        line = code[start:end]
        lines.append(line.lstrip(" \t").rjust(len(line)))
        start = end
    return "".join(lines)
