"""Group logical lines into top-level statements, without parsing them."""

import re
from collections.abc import Iterable

from mlmistakes_lint.sources.notebooks.magics import Line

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
