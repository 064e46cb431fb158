"""Which file names a file may save under, read from its text without a parse.

A word is a file's base name, `x.csv`, one that is put together as the code runs, `*.csv`, or a variable
that may hold one, `$OUT`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from mlmistakes_lint.project.index.outline import base_name

Constants = Mapping[str, list[str]]

_LONGEST_STATEMENT = 2_000
_PIECE = re.compile(r""""[^"\n]*"|'[^'\n]*'|#[^\n]*|\\\n|[()\[\]{}\n]""")
_TEXT = re.compile(r"""([fF]?)(?:"([^"\n]*)"|'([^'\n]*)')|#[^\n]*|([^\W\d]\w*+)(?!["'])""")
_COMPOSED = re.compile(r"(?:^[_-][\w-]*|^|[}%][^/]*)(\.[a-z]\w{1,7})$")
_FIELD = re.compile(r"[{.]([^\W\d]\w*+)(?=[^{}]*})")
_CALLED = re.compile(r"\b(\w++)\s*\(")
_ASSIGNMENT = re.compile(r"\n[ \t]*(?:\w+\.)*(\w+)[ \t]*(?::[^=\n]+)?=(?!=)[ \t]*")
_OPTION = re.compile(r"""add_argument\([^()]*?--([\w-]+)["'][^()]*?default\s*=([^,\n]*)""")
_DEFAULT = re.compile(r"""\b(\w++)\s*(?::[^=,()]+)?=((?:[^,()]|\([^()]*\))*)""")
_LOOP = re.compile(r"for ([\w, ]{1,100}) in (?=[(\[])")
_OPENED = re.compile(r"open\(([^\n]{1,500}?)\) as (\w+)")
_DEFINITION = re.compile(r"def \w+\(")
_PATH_CALLS = frozenset(
    {"Path", "PurePath", "PosixPath", "join", "joinpath", "str", "fspath", "format", "dict"}
    | {"abspath", "realpath", "normpath", "dirname", "expanduser", "resolve", "absolute", "with_name"}
    | {"getcwd", "cwd", "home", "getenv", "get", "open", "writer"}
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


def saved_names(used: Iterable[str], own: Constants, imported: Iterable[Constants]) -> set[str]:
    """The words that these stand for, given the constants of a file and of its imports.

    Variables stay among them, since one may be the key under which configuration holds a path.
    """
    local = _expanded(used, own)
    return local.union(*(_expanded(local & table.keys(), table) for table in imported))


def _expanded(words: Iterable[str], constants: Constants) -> set[str]:
    pending, seen = list(words), set()
    while pending:
        if (word := pending.pop()) not in seen:
            seen.add(word)
            pending += constants.get(word, ())
    return seen


def _bindings(code: str) -> Iterator[tuple[str, str]]:
    for match in _ASSIGNMENT.finditer(code):
        end = code.find("\n", match.end())
        first_line = code[match.end() : end if end >= 0 else None]
        # Most assignments call something else; they are dropped before the costly search for their end.
        if _PATH_CALLS.issuperset(_CALLED.findall(first_line)):
            yield match[1], code[match.end() : _statement_end(code, match.end())]
    for option, value in _OPTION.findall(code):
        yield option.replace("-", "_"), value
    for match in _LOOP.finditer(code):
        items = code[match.end() : _statement_end(code, match.end())]
        yield from ((name, items) for name in match[1].replace(",", " ").split())
    yield from ((name, value) for value, name in _OPENED.findall(code))
    for match in _DEFINITION.finditer(code):
        yield from _DEFAULT.findall(code[match.end() : _statement_end(code, match.start())])


def _words(code: str) -> set[str]:
    words = set()
    for formatted, double, single, variable in _TEXT.findall(code):
        text = double or single
        words.add(base_name(text))
        words.update("*" + suffix for suffix in _COMPOSED.findall(text))
        words.update("$" + name for name in ([variable] if variable else formatted and _FIELD.findall(text)))
    return words - {""}


def _statement_at(code: str, position: int) -> str:
    """The logical line from the physical line that holds `position`; nothing if that is a comment."""
    earliest = max(0, position - _LONGEST_STATEMENT)
    start = max(earliest, code.rfind("\n", earliest, position) + 1)
    if code[start:position].lstrip().startswith("#"):
        return ""
    return code[start : _statement_end(code, start)]


def _statement_end(code: str, start: int) -> int:
    depth, limit = 0, start + 2 * _LONGEST_STATEMENT
    for match in _PIECE.finditer(code, start, limit):
        piece = match[0]
        depth = max(0, depth + (piece in ("(", "[", "{")) - (piece in (")", "]", "}")))
        if piece == "\n" and not depth:
            return match.start()
    return limit
