"""Group logical lines into top-level statements, without parsing them."""

import re
from collections.abc import Iterable, Sequence

from mlmistakes_lint.sources.magics import Line

CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")
"""The start of a line that goes on with the compound statement before it."""


def top_level(lines: Iterable[Line]) -> list[list[Line]]:
    statements: list[list[Line]] = []
    for line in lines:
        if statements and (line.indent or CLAUSE.match(line.code) or statements[-1][-1].code[0] == "@"):
            statements[-1].append(line)
        else:
            statements.append([line])
    return statements


def joined(lines: Iterable[Line]) -> str:
    """The code that the parser is given: no blank lines, and no comments between the lines."""
    return "".join([line.code + "\n" for line in lines])


def line_at(lines: Sequence[Line], offset: int) -> tuple[Line, int]:
    """The line that holds an offset of `joined(lines)`, and the offset within that line."""
    for line in lines:
        if offset <= len(line.code):
            return line, offset
        offset -= len(line.code) + 1
    return lines[-1], len(lines[-1].code)
