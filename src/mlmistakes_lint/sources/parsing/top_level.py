"""Group logical lines into top-level statements and into methods, without parsing them."""

import re
from collections.abc import Iterable

from mlmistakes_lint.sources.notebooks.magics import Line

CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")
"""The start of a line that goes on with the compound statement before it."""
DEFINITION = re.compile(r"(def|class|async[ \t]+def)[ \t]+(\w+)")
IMPORT = re.compile(r"(?:from [\w.]++ )?import (?:\w++(?:\.\w++)*+|[,*() \n]|#.*+)++")
"""An import that is alone on its line and plainly spelled, so that its text says what it binds."""


def top_level(lines: Iterable[Line]) -> list[list[Line]]:
    statements: list[list[Line]] = []
    for line in lines:
        if statements and (line.indent or CLAUSE.match(line.code) or statements[-1][-1].code[0] == "@"):
            statements[-1].append(line)
        else:
            statements.append([line])
    return statements


def method_bodies(lines: Iterable[Line]) -> dict[tuple[str, str], str]:
    """The code of each method, by the name of its class and its own."""
    bodies: dict[tuple[str, str], list[str]] = {}
    around: list[tuple[int, str, list[str] | None]] = []
    for line in lines:
        width = len(line.indent)
        while around and around[-1][0] >= width:
            around.pop()
        _, owner, body = around[-1] if around else (0, "", None)
        if definition := DEFINITION.match(line.code, width):
            is_class = definition[1] == "class"
            if owner and not is_class:
                body = bodies.setdefault((owner, definition[2]), [])
            around.append((width, definition[2] if is_class else "", body))
        if body is not None:
            body.append(line.code)
    return {name: "\n".join(body) for name, body in bodies.items()}
