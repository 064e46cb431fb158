"""The limits of size and nesting, which keep libcst from crashing the process or taking minutes."""

from collections.abc import Sequence

from mlmistakes_lint.sources.errors import SourceError
from mlmistakes_lint.sources.notebooks.magics import Line
from mlmistakes_lint.sources.parsing.lexer import tokens

STACK_BYTES = 256 * 1024 * 1024
"""The stack that the thread which parses and walks needs for the deepest code within the limits."""
RECURSION_LIMIT = 100_000
"""The recursion limit that it needs."""

MAX_FILE_BYTES = 500_000_000
MAX_CODE_CHARACTERS = 5_000_000
MAX_BRACKETS = 200
MAX_INDENTS = 100
MAX_CHAIN = 10_000
"""Operators, calls or `elif`s in a row."""

_CHAINING_WORDS = frozenset({"and", "or", "not", "if", "for", "lambda", "await"})


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise SourceError(f"too large to check: {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}")


def too_deep(lines: Sequence[Line]) -> tuple[int, str] | None:
    """The index of the first line that passes a limit of nesting, and the limit in words."""
    suites: list[list[int]] = [[0, 0]]  # The width of each open suite, and the `elif`s in a row in it.
    for row, line in enumerate(lines):
        if len(line.code) > MAX_BRACKETS and (limit := _expression_limit(line.code)):
            return row, limit
        if len(lines) <= MAX_INDENTS:
            continue
        width = len(line.indent)
        while suites[-1][0] > width:
            suites.pop()
        if suites[-1][0] < width:
            suites.append([width, suites[-1][1]])
        inherited = suites[-2][1] if len(suites) > 1 else 0
        suites[-1][1] = suites[-1][1] + 1 if line.code.startswith("elif", width) else inherited
        if len(suites) > MAX_INDENTS:
            return row, f"{MAX_INDENTS} levels of indentation"
        if suites[-1][1] > MAX_CHAIN:
            return row, f"{MAX_CHAIN:,} `elif`s in a row"
    return None


def _expression_limit(code: str) -> str | None:
    if len(code) <= MAX_CHAIN and sum(map(code.count, "([{")) <= MAX_BRACKETS:
        return None
    # An expression is at most as deep as its operators are many, plus the deepest bracket in it.
    outer: list[tuple[int, int, int]] = []
    chain = inner = deepest = 0
    for kind, start, end in tokens(code):
        if kind == "open":
            outer.append((chain + 1, inner, deepest))
            chain = inner = deepest = 0
        elif kind == "close" and outer:
            closed = deepest
            chain, inner, deepest = outer.pop()
            inner = max(inner, closed)
        elif code[start] in ",;":
            chain = inner = 0
        elif kind == "operator" or code[start:end] in _CHAINING_WORDS:
            chain += 1
        deepest = max(deepest, chain + inner)
        if len(outer) > MAX_BRACKETS:
            return f"{MAX_BRACKETS} nested brackets"
        if deepest > MAX_CHAIN:
            return f"{MAX_CHAIN:,} operations in one chain"
    return None
