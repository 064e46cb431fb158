"""The folders that a file adds to `sys.path`, read from its text without a parse."""

import re
from collections.abc import Iterator

from mlmistakes_lint.sources.parsing.lexer import line_end

_CHANGE = re.compile(r"sys\.path(?:\.(insert|append|extend)\(|\s*\+=|\s*(\[:0\]\s*)?=(?!=))|addsitedir\(")
_PIECE = re.compile(r"""[rfRF]*(?:"([^"\n]*)"|'([^'\n]*)')|(?<![\w.])([^\W\d]\w*+)(?![(=])""")
_FIELD = re.compile(r"\{[^{}]*\}")
_MOST_VARIABLES = 4


def added_folders(code: str) -> list[tuple[str, bool]]:
    """Each folder, and whether it goes first.

    Where a relative path starts depends on the working folder, on `__file__` and on steps upwards. So
    only its way down is kept, to be looked for from the file's folder and from those above it.
    """
    found: dict[tuple[str, bool], None] = {}
    for change in _CHANGE.finditer(code) if "path" in code or "addsitedir" in code else ():
        start = code.rfind("\n", 0, change.start()) + 1
        if "#" in code[start : change.start()]:
            continue
        argument = code[change.end() : line_end(code, change.start())[0]]
        pieces = list(_strings(argument, code, _MOST_VARIABLES))
        listed = argument.lstrip().startswith("[")
        first = change[1] == "insert" or (not change[1] and listed and "+=" not in change[0])
        for path in pieces if listed else ["/".join(pieces)]:
            steps = [step for step in re.split(r"[/\\]", path) if step not in ("", ".", "..", "__file__")]
            found["/".join(steps), first] = None
    return list(found)


def _strings(expression: str, code: str, depth: int) -> Iterator[str]:
    """The strings in an expression, and in what its variables were set to."""
    for double, single, name in _PIECE.findall(expression):
        if not name:
            yield _FIELD.sub("", double or single)
        elif depth and (bound := re.search(rf"(?m)^[ \t]*{name}[ \t]*(?::[^=\n]+)?=(?!=)", code)):
            yield from _strings(code[bound.end() : line_end(code, bound.end())[0]], code, depth - 1)
