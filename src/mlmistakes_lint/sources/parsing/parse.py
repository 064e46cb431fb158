"""Parse a source with libcst, a block at a time and only when a block's body is asked for."""

import re
import symtable
import threading
import warnings
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import libcst as cst

from mlmistakes_lint.findings import Location
from mlmistakes_lint.sources.parsing.lexer import line_end
from mlmistakes_lint.sources.parsing.limits import MAX_CODE_CHARACTERS
from mlmistakes_lint.sources.parsing.methods import class_tree
from mlmistakes_lint.sources.parsing.pieces import Piece, pieces
from mlmistakes_lint.sources.parsing.syntax_errors import (
    OF_PYTHON_2,
    Failure,
    explain,
    without_print_statements,
)
from mlmistakes_lint.sources.positions.layout import Layout
from mlmistakes_lint.sources.source import Cell, LiveSource, Source, SourceError

CACHED_CHARACTERS = 200_000
MOST_CACHED_CHARACTERS = 2_500_000
"""The cache grows towards this when a dropped tree is wanted again. A tree takes 100 bytes a character."""

_GROWTH = 20
_SIZE_OF_A_TREE = 20
"""What a tree costs besides its code, in characters."""
_LARGE_CLASS = 1_500
"""In characters."""

_Key = tuple[str, int, str]


class Block:
    """A run of whole top-level statements of one cell."""

    def __init__(self, source: Source, cell: Cell, piece: Piece, seen: dict[str, int]) -> None:
        self.source = source
        self.cell = cell
        self.code = piece.code
        """As the parser sees it."""
        self.ends_cell = piece.ends_cell
        self.runs: Sequence[str] = piece.runs
        """The paths that `%run` runs before this block."""
        self.defines: str | None = piece.defines
        """The name, when the block is exactly one `def` or `class`."""
        self.decorators: Sequence[str] = piece.decorators
        """The text of those on what it defines."""
        self.imports = piece.imports
        """Whether it holds imports, and then nothing else."""
        self._piece = piece
        self._twins = seen[piece.code] = seen.get(piece.code, 0) + 1
        """Equal blocks must not share nodes, so this counts those of the source up to here."""

    @property
    def is_plain_function(self) -> bool:
        return bool(self.defines) and not (self._piece.is_class or self.decorators)

    @property
    def length(self) -> int:
        """In logical lines."""
        return len(self._piece.lines)

    @cached_property
    def body(self) -> Sequence[cst.BaseStatement]:
        """Empty when the block does not parse, `print` statements aside, or passes a limit."""
        tree = self._tree
        return tree.module.body if isinstance(tree, _Tree) and tree.module else ()

    @cached_property
    def layout(self) -> Layout:
        tree, lines = self._tree, self._piece.lines
        if not isinstance(tree, _Tree):
            return Layout((), lines)
        if tree.layout is None or tree.layout.lines is not lines:
            tree.layout = Layout(self.body, lines)
        return tree.layout

    @property
    def declares(self) -> Collection[str]:
        """The name that it defines, and those of the classes inside."""
        return {self.defines or "", *re.findall(r"class[ \t]+(\w+)", self.code)}

    @property
    def statements(self) -> list[str]:
        """The code of each logical line."""
        return [line.code for line in self._piece.lines]

    def text_of(self, cls: str, method: str) -> str:
        """The code of a method's body."""
        return self._piece.methods.get((cls, method), "")

    @property
    def is_parsed(self) -> bool:
        return "_tree" in vars(self)

    def is_surely_python(self) -> bool:
        """Whether the running Python's own parser takes it. That is many times quicker than making a tree."""
        return not self._piece.passed_limit and _compiles(self.code)

    def syntax_error(self) -> tuple[Location, str] | None:
        """Raises `SourceError` if the code may be right, but cannot be parsed."""
        tree = self._tree
        failure = tree.parser.failure if isinstance(tree, _Tree) else tree
        if failure is None:
            return None
        location = self.source.locate(self.cell, *failure.span(self._piece.lines))
        if failure.refused:
            raise SourceError(f"{location.in_words} cannot be checked: {failure.message}")
        return location, failure.message

    @cached_property
    def _tree(self) -> "_Tree | Failure":
        if passed := self._piece.passed_limit:
            row, limit = passed
            offset = sum(len(line.code) + 1 for line in self._piece.lines[:row])
            return Failure(offset, offset, f"it passes the limit of {limit}", refused=True)
        return _TREES.get((str(self.source.path), self._twins, self.code), self._new_tree)

    def _new_tree(self) -> "_Tree":
        parser = _Parser(self.code)
        if self._piece.is_class and len(self.code) > _LARGE_CLASS and self.is_surely_python():
            return _Tree(class_tree(self._piece.lines, parser.parse), parser)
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
    seen: dict[str, int] = {}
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
    seen: dict[str, int] = {}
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


def _cell_blocks(source: Source, cell: Cell, seen: dict[str, int]) -> list[Block]:
    if not isinstance(source, LiveSource):
        return _new_blocks(source, cell, seen)
    if cell not in source.blocks:
        source.blocks[cell] = _new_blocks(source, cell, source.seen)
    return source.blocks[cell]


def _new_blocks(source: Source, cell: Cell, seen: dict[str, int]) -> list[Block]:
    return [Block(source, cell, piece, seen) for piece in pieces(cell)]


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


@dataclass(slots=True)
class _Tree:
    module: cst.Module | None
    parser: _Parser
    layout: Layout | None = None
    """That of the last block which asked for one. The same code may since have moved in its file."""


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
