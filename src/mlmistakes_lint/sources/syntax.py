"""Say where a syntax error is, and what."""

import ast
import warnings
from collections.abc import Sequence

from mlmistakes_lint.sources.cell import LineTable
from mlmistakes_lint.sources.magics import Line
from mlmistakes_lint.sources.statements import joined, line_at


def explain(statements: Sequence[Sequence[Line]], complaint: str) -> tuple[int, int, str]:
    lines = [line for statement in statements for line in statement]
    code = joined(lines)
    offset = 0
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        offset, complaint = LineTable(code).offset(error.lineno or 1, max(error.offset or 1, 1)), error.msg
    line, at = line_at(lines, offset)
    return line.offsets[at], line.offsets[min(at + 1, len(line.code))], complaint
