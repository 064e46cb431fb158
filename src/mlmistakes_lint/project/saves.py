"""Which file names a file may save under, read from its text without a parse.

A word is a file's base name, `x.csv`, or a variable that may hold one, `$OUT`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mlmistakes_lint.project.outline import base_name, strings

_LONGEST_STATEMENT = 2_000
_PIECE = re.compile(r""""[^"\n]*"|'[^'\n]*'|#[^\n]*|\\\n|[()\[\]{}\n]""")
_TEXT = re.compile(r"""(?<![fF])"[^"\n]*"|(?<![fF])'[^'\n]*'|[fF]"[^"{\n]*"|[fF]'[^'{\n]*'|#[^\n]*""")
_WORD = re.compile(r"[^\W\d]\w*")
_CALLED = re.compile(r"(\w+)\s*\(")
_ASSIGNMENT = re.compile(r"\n[ \t]*(?:\w+\.)*(\w+)[ \t]*(?::[^=\n]+)?=(?!=)[ \t]*")
_OPTION = re.compile(r"""add_argument\([^()]*?--([\w-]+)["'][^()]*?default\s*=([^,\n]*)""")
_DEFAULT = re.compile(r"""(\w+)\s*(?::[^=,()]+)?=((?:[^,()]|\([^()]*\))*)""")
_DEFINITION = re.compile(r"def \w+\(")
_PATH_CALLS = frozenset(
    {"Path", "PurePath", "PosixPath", "join", "joinpath", "str", "fspath", "format", "dict"}
    | {"abspath", "realpath", "normpath", "dirname", "expanduser", "resolve", "absolute", "with_name"}
    | {"getcwd", "cwd", "home", "getenv", "get", "open"}
)


def saved_words(code: str, saving: re.Pattern[str]) -> list[str]:
    """The words in statements that save."""
    statements = (_statement_at(code, match.start()) for match in saving.finditer(code))
    return sorted({word for statement in statements for word in _words(statement)})


def path_constants(code: str) -> dict[str, list[str]]:
    """The words that each variable is made of, if it may be a path."""
    constants: dict[str, set[str]] = {}
    for name, value in _bindings("\n" + code):
        if _PATH_CALLS.issuperset(_CALLED.findall(value)):
            constants.setdefault("$" + name, set()).update(_words(value))
    return {name: sorted(words) for name, words in constants.items() if words}


def saved_names(used: Iterable[str], tables: Sequence[Mapping[str, list[str]]]) -> set[str]:
    """The base names that these words stand for, given the constants of a file and of its imports."""
    pending, seen = list(used), set()
    while pending:
        if (word := pending.pop()) not in seen:
            seen.add(word)
            pending.extend(part for table in tables for part in table.get(word, ()))
    return {word for word in seen if not word.startswith("$")}


def _bindings(code: str) -> Iterator[tuple[str, str]]:
    for match in _ASSIGNMENT.finditer(code):
        end = code.find("\n", match.end())
        first_line = code[match.end() : end if end >= 0 else None]
        # Most assignments call something else; they are dropped before the costly search for their end.
        if _PATH_CALLS.issuperset(_CALLED.findall(first_line)):
            yield match[1], code[match.end() : _statement_end(code, match.end())]
    for option, value in _OPTION.findall(code):
        yield option.replace("-", "_"), value
    for match in _DEFINITION.finditer(code):
        yield from _DEFAULT.findall(code[match.end() : _statement_end(code, match.start())])


def _words(code: str) -> set[str]:
    names = {base_name(text) for text in strings(code)} - {""}
    return names | {"$" + word for word in _WORD.findall(_TEXT.sub("", code))}


def _statement_at(code: str, position: int) -> str:
    """The logical line from the physical line that holds `position`; nothing if that is a comment."""
    start = code.rfind("\n", 0, position) + 1
    start = max(start, position - _LONGEST_STATEMENT)
    if code[start:position].lstrip().startswith("#"):
        return ""
    return code[start : _statement_end(code, start)]


def _statement_end(code: str, start: int) -> int:
    depth, limit = 0, start + 2 * _LONGEST_STATEMENT
    for match in _PIECE.finditer(code, start, limit):
        piece = match[0]
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if piece == "\n" and depth <= 0:
            return match.start()
    return limit
