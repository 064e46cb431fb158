"""The variables through which one cell can matter to another."""

import ast
import builtins
import warnings
from typing import NamedTuple

from mlmistakes_lint.heuristics.naming import says_change
from mlmistakes_lint.libraries.tables.files import SAVING
from mlmistakes_lint.sources.cell import Cell

ANY = "*"
"""Every cell reads it, and a cell that may bind any name changes it."""
_FILES = "*files"
"""What is saved is read by whichever cell loads."""
_BINDS = (ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


class Names(NamedTuple):
    reads: set[str]
    """Before it has bound them itself."""
    binds: set[str]
    """Surely, so that their earlier values are gone."""
    changes: set[str]
    """Those that it may bind, or whose objects it may change."""
    imports: set[str]

    @property
    def loads(self) -> bool:
        """Whether the cell may read a file."""
        return _FILES in self.reads

    def made(self, modules: set[str]) -> set[str]:
        """What a later cell may get from this one. A call of a module's function changes no module."""
        return self.binds | (self.changes - modules) | self.imports


def tree_of(cell: Cell) -> ast.Module | None:
    """Python's own, which is quicker to make than libcst's. None if the cell does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("\n".join(line.code for line in cell.program.lines))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def names_in(cell: Cell) -> Names:
    names, tree = Names({ANY}, set(), {ANY} if cell.runs else set(), set()), tree_of(cell)
    if SAVING.search(cell.text):
        names.changes.add(_FILES)
    if "load" in cell.text or "read_" in cell.text:
        names.reads.add(_FILES)
    for statement in tree.body if tree else ():
        nodes = list(ast.walk(statement))
        imported = {(n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)}
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
        read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            stored, nodes = {statement.name}, []
        names.reads.update(read - names.binds, _updated(nodes) - names.binds)
        names.changes.update(stored, imported, *map(_changed_by, nodes))
        names.imports.update(imported - {ANY})
        if isinstance(statement, _BINDS):
            names.binds.update(stored, imported - {ANY})
    return names


def _updated(nodes: list[ast.AST]) -> set[str]:
    return {name for node in nodes if isinstance(node, ast.AugAssign) for name in _roots(node.target)}


def _changed_by(node: ast.AST) -> set[str]:
    """An item that is set, and what a call may be there to change."""
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return _roots(node)
    is_discarded = isinstance(node, ast.Expr)
    call = node.value if isinstance(node, ast.Expr) else node
    if not isinstance(call, ast.Call):
        return set()
    if isinstance(call.func, ast.Name):
        is_own = is_discarded and call.func.id != "display" and not hasattr(builtins, call.func.id)
        return _roots(*call.args) if is_own else set()
    name = getattr(call.func, "attr", "")
    if name == "shuffle":
        return _roots(*call.args)
    changes = says_change(name) or any(keyword.arg == "inplace" for keyword in call.keywords)
    return _roots(call.func) if changes else set()


def _roots(*nodes: ast.AST) -> set[str]:
    """`df` of `df.loc[0]`."""
    found = set()
    for node in nodes:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            found.add(node.id)
    return found
