"""Rewrites of single statements. Like those of `reshape`, they keep track of where each line came from."""

import ast
import builtins
import io
import random
import symtable
import tokenize
from collections.abc import Iterator

from reshape import Line, Program

BAIT = ["polars", "warmup", "assert", "pytest", "import polars as pl", "model.eval()", "shuffle=False"]
"""Words that would fool a search of the text."""


def _indent(line: Line) -> str:
    return line[1][: len(line[1]) - len(line[1].lstrip())]


def _indented(lines: list[Line]) -> list[Line]:
    return [(origin, f"    {text}") for origin, text in lines]


def _span(node: ast.stmt) -> range:
    """The numbers of a statement's lines, with its decorators."""
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
    return range(first, (node.end_lineno or 0) + 1)


def _replaced(program: Program, span: range, new: list[Line]) -> Program:
    lines = program.lines
    return program.with_lines([*lines[: span.start - 1], *new, *lines[span.stop - 1 :]])


def _negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    return ast.UnaryOp(ast.Not(), test)


def _swap_expression(program: Program, node: ast.IfExp) -> Program:
    if node.lineno != node.end_lineno:
        return program
    origin, text = program.lines[node.lineno - 1]
    start, end = text.encode()[: node.col_offset].decode(), text.encode()[node.end_col_offset :].decode()
    swapped = ast.unparse(ast.IfExp(_negated(node.test), node.orelse, node.body))
    return _replaced(program, range(node.lineno, node.lineno + 1), [(origin, start + swapped + end)])


def _swap_statement(program: Program, node: ast.If) -> Program:
    lines, middle = program.lines, node.body[-1].end_lineno
    header, first, rest = lines[node.lineno - 1], lines[node.lineno : middle], lines[middle : node.end_lineno]
    indent = _indent(header)
    at = next(n for n, (_, text) in enumerate(rest) if text.startswith((f"{indent}else", f"{indent}elif")))
    origin, text = rest[at]
    second = rest[at + 1 :]
    if text.startswith(f"{indent}elif"):
        second = _indented([(origin, text.replace("elif", "if", 1)), *second])
    if not first or not second or node.test.end_lineno != node.lineno:
        return program
    keyword = "elif" if header[1].startswith(f"{indent}elif") else "if"
    test = (header[0], f"{indent}{keyword} {ast.unparse(_negated(node.test))}:")
    return _replaced(program, _span(node), [test, *second, (None, f"{indent}else:"), *first])


def _branches(program: Program) -> list[ast.If | ast.IfExp]:
    """Outer ones first, so that swapping one leaves those before it in their order."""
    nodes = ast.walk(ast.parse(program.text))
    return [node for node in nodes if isinstance(node, ast.If | ast.IfExp) and node.orelse]


def swap_arms(program: Program, rng: random.Random) -> Program:
    """Negate the test and swap the arms of every `if` with an `else`, and of every conditional expression."""
    for number in reversed(range(len(_branches(program)))):
        node = _branches(program)[number]
        program = (
            _swap_statement(program, node) if isinstance(node, ast.If) else _swap_expression(program, node)
        )
    return program._replace(modules={name: swap_arms(each, rng) for name, each in program.modules.items()})


def _simple_statements(program: Program) -> Iterator[ast.stmt]:
    """The assignments and calls that have their lines to themselves, outside the bodies of classes."""
    lines, nodes = program.lines, list(ast.walk(ast.parse(program.text)))
    members = {member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body}
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) and node not in members:
            after = lines[_span(node)[-1] - 1][1].encode()[node.end_col_offset :].strip()
            if node.col_offset == len(_indent(lines[node.lineno - 1])) and not after.startswith(b";"):
                yield node


def statements(program: Program) -> list[range]:
    """The lines of each statement that `guard` can take."""
    return [_span(node) for node in _simple_statements(program)]


def _importing_mylib(program: Program) -> Program:
    """`mylib` is a package of which nothing is known."""
    body = ast.parse(program.text).body
    future = [_span(node).stop for node in body if getattr(node, "module", None) == "__future__"]
    line = max(future, default=1)
    return _replaced(program, range(line, line), [(None, "import mylib")])


def guard(program: Program, span: range, *, in_else: bool) -> Program:
    """Run a statement only under an unknown flag, in the first arm of an `if` or in its `else`."""
    statement = program.lines[span.start - 1 : span.stop - 1]
    indent = _indent(statement[0])
    arms = [_indented(statement), [(None, f"{indent}    pass")]]
    first, second = reversed(arms) if in_else else arms
    test = "not mylib.flag" if in_else else "mylib.flag"
    guarded = [(None, f"{indent}if {test}:"), *first, (None, f"{indent}else:"), *second]
    return _importing_mylib(_replaced(program, span, guarded))


def pass_through_unknown(program: Program, rng: random.Random) -> Program:
    """Follow one assignment with `name = mylib.tidy(name)`."""
    assigned = [
        (_span(node), name.id)
        for node in _simple_statements(program)
        for name in ast.walk(node)
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store) and _binds(node, name)
    ]
    if not assigned:
        return program
    span, name = rng.choice(assigned)
    call = f"{_indent(program.lines[span.start - 1])}{name} = mylib.tidy({name})"
    return _importing_mylib(_replaced(program, range(span.stop, span.stop), [(None, call)]))


def _binds(node: ast.stmt, name: ast.Name) -> bool:
    return isinstance(node, ast.Assign) and any(name in ast.walk(target) for target in node.targets)


def add_comments(program: Program, rng: random.Random) -> Program:
    """Put a comment of the program's own names and of `BAIT` at the end of each line, and another below."""
    names = {node.id for node in ast.walk(ast.parse(program.text)) if isinstance(node, ast.Name)}
    words = [*sorted(names), *BAIT]
    tokens = tokenize.generate_tokens(io.StringIO(program.text).readline)
    ends = {token.start[0] for token in tokens if token.type in (tokenize.NEWLINE, tokenize.NL)}
    lines: list[Line] = []
    for number, (origin, text) in enumerate(program.lines, 1):
        if number in ends:
            beside, below = (" ".join(rng.sample(words, len(words))) for _ in range(2))
            lines += [(origin, f"{text}  # {beside}"), (None, f"# {below}")]
        else:
            lines.append((origin, text))
    modules = {name: add_comments(each, rng) for name, each in program.modules.items()}
    return program.with_lines(lines)._replace(modules=modules)


def _globals(scope: symtable.SymbolTable) -> set[str]:
    own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return own.union(*map(_globals, scope.get_children()))


def _imported(node: ast.Import | ast.ImportFrom) -> set[str]:
    return {alias.asname or alias.name.partition(".")[0] for alias in node.names}


def move_function(program: Program, rng: random.Random) -> Program:
    """Move to a new module one top-level function that needs nothing of the script but its imports."""
    body = ast.parse(program.text).body
    imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
    at_hand = set(dir(builtins)).union(*map(_imported, imports))
    needs = {
        node: _globals(symtable.symtable(ast.unparse(node), "function", "exec")) - {node.name}
        for node in body
        if isinstance(node, ast.FunctionDef)
    }
    movable = [node for node in needs if needs[node] <= at_hand]
    if not movable:
        return program
    function = rng.choice(movable)
    span = _span(function)
    needed: list[Line] = [(None, ast.unparse(node)) for node in imports if _imported(node) & needs[function]]
    module = Program.of("").with_lines([*needed, *program.lines[span.start - 1 : span.stop - 1], (None, "")])
    script = _replaced(program, span, [(None, f"from elsewhere import {function.name}")])
    return script._replace(modules={**program.modules, "elsewhere.py": module})
