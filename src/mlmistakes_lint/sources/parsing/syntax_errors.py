"""Turn the parser's complaint into a place and a plain message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mlmistakes_lint.sources.cell import LineTable
from mlmistakes_lint.sources.notebooks.magics import Line
from mlmistakes_lint.sources.parsing.lexer import tokens

_PARSER_ERROR = re.compile(r"parser error: (.*) at byte range (\d+)\.\.(\d+)", re.DOTALL)
_UNSUPPORTED = re.compile(r"unsupported syntax on line (\d+): (.*)")
OF_PYTHON_2 = "Python 3 needs parentheses after"
_PYTHON_2 = re.compile(r"\b(print|exec)[ \t]+$")

_PRINT = re.compile(r"((?:^|[:;])[ \t]*print)[ \t](?![ \t]*(?:[=>,#]|$))", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a block has no tree. The offsets are in the code that the parser was given."""

    start: int
    end: int
    message: str
    refused: bool = False
    """The code may be right: it is the parser that cannot take it."""

    def span(self, lines: Sequence[Line]) -> tuple[int, int]:
        """The offsets in the cell's text, within one physical line."""
        start = self.start
        for line in lines[:-1]:
            if start <= len(line.code):
                break
            start -= len(line.code) + 1
        else:
            line = lines[-1]
        start = min(start, len(line.code.rstrip()))
        shown = line.code[start : start + self.end - self.start].partition("\n")[0]
        return line.offsets[start], line.offsets[start + len(shown)]


def explain(code: str, complaint: str) -> Failure:
    if unsupported := _UNSUPPORTED.match(complaint):
        start = LineTable(code).offset(min(int(unsupported[1]), code.count("\n")), 1)
        return Failure(start, start, f"libcst does not support it ({unsupported[2]})", refused=True)
    start, end = 0, len(code)
    if error := _PARSER_ERROR.match(complaint):
        complaint, data = error[1], code.encode()
        start, end = (len(data[: int(offset)].decode(errors="ignore")) for offset in (error[2], error[3]))
    if (bracket := _never_closed(code)) is not None and bracket <= start:
        return Failure(bracket, bracket + 1, f"`{code[bracket]}` is never closed")
    if statement := _PYTHON_2.search(code, code.rfind("\n", 0, start) + 1, start):
        return Failure(*statement.span(1), f"{OF_PYTHON_2} `{statement[1]}`")
    message = "".join(char if char.isprintable() else f"U+{ord(char):04X}" for char in complaint.rstrip("."))
    return Failure(start, end, message[:1].lower() + message[1:])


def without_print_statements(code: str) -> str:
    """Code of the same length, in which each `print x` of Python 2 is the tuple `print,x`."""
    return _PRINT.sub(r"\1,", code)


def _never_closed(code: str) -> int | None:
    """The innermost bracket that is still open at the end. The parser notices it only lines later."""
    opened = []
    for kind, start, _ in tokens(code):
        if kind == "unclosed":
            return None
        if kind == "open":
            opened.append(start)
        elif kind == "close" and opened:
            opened.pop()
    return opened[-1] if opened else None
