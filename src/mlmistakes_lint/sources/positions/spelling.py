"""Write a piece of code without its layout."""

import keyword
import re
from itertools import accumulate

from mlmistakes_lint.sources.parsing.lexer import tokens

_DOTS = "..."
_LITERAL = re.compile(r"""(\w*)(\"\"\"|'''|"|')(.*)\2""", re.DOTALL)
_QUOTE = re.compile(r"""\\*["']""")
_GROUPS_AFTER = frozenset({"=", "return", "in", "if", "elif", "while", "import", "assert", "with"})
_WORD = re.compile(
    r"""(?P<prefix>\w*)"(?P<string>[^"]*)"
    |(?P<number>(?:\d[\d_]*(?:[ ]\.(?:[ ]\d[\d_]*)?)?|\.[ ]\d[\d_]*)(?:[ ]?[eE](?:[ ][+-][ ])?\d[\d_]*)?)
        (?P<imaginary>[ ]?[jJ])?(?!\w)
    |\w+|\S""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:[xuU][0-9a-fA-F]+|N\{[^}]*\})")
_BRACES = re.compile(r"\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}")


def shortened(code: str, length: int) -> str:
    """The code on one line, without comments, in at most `length` characters.

    What stands in its longest brackets goes first, from the last item back; then its end. No word is cut.
    """
    parts = _outermost(code.rstrip(",; \t\n"))
    excess = sum(len(item) for part in parts for item in part) - length
    inside = (part for part in parts if isinstance(part, list))
    for items in sorted(inside, key=lambda items: -sum(map(len, items))):
        if excess > 0 and sum(map(len, items)) > len(_DOTS):
            excess += len(_DOTS)
            while items and excess > 0:
                excess -= len(items.pop())
            items.append(_DOTS)
    words = ["".join(part) for part in parts]
    if excess > 0:
        ends = accumulate(map(len, words))
        kept = "".join(word for word, end in zip(words, ends, strict=True) if end <= length - len(" ..."))
        return f"{kept.rstrip('. ')} {_DOTS}".lstrip()
    return "".join(words)


def _outermost(code: str) -> list[str | list[str]]:
    """The tokens outside all brackets, and for each pair of those a list of its items with their commas."""
    parts: list[str | list[str]] = []
    items: list[str] = []
    position, depth, last = 0, 0, "open"
    for kind, start, end in tokens(code):
        if kind in ("newline", "comment"):
            continue
        gap, token = code[position:start], code[start:end]
        token = token if token.isprintable() else " ".join(token.split())
        breaks = "\n" in gap and (last == "open" or kind == "close" or token == ".")
        space = " " if gap and parts and not breaks else ""
        if depth and "\n" in gap and kind == "close":
            items[-1] = items[-1].removesuffix(",")
        if depth == 0 or (depth == 1 and kind == "close"):
            parts.append(token if depth else space + token)
        elif depth == 1 and last == ",":
            items[-1] += space
            items.append(token)
        else:
            items[-1] += space + token
        if depth == 0 and kind == "open":
            items = [""]
            parts.append(items)
        depth = max(depth + (kind == "open") - (kind == "close"), 0)
        position, last = end, "," if token == "," else kind
    return parts


def canonical(code: str) -> str:
    """The code's tokens, spelled the same way before and after a formatter has been over them."""
    words: list[str] = []
    opened: list[int] = []
    groups: list[tuple[int, int]] = []
    for kind, start, end in tokens(code):
        token = code[start:end]
        if kind in ("newline", "comment"):
            continue
        if kind == "open":
            opened.append(len(words))
        elif kind == "close" and opened:
            if words[-1] == ",":
                words.pop()
            groups.append((opened.pop(), len(words)))
        elif kind == "string" and (literal := _LITERAL.fullmatch(token)):
            token = literal[1].lower().replace("u", "") + '"' + _QUOTE.sub("'", literal[3]) + '"'
        words.append(token)
    for first, last in groups:  # Formatters add and remove the parentheses around a whole side.
        whole_side = first == 0 or words[first - 1] in _GROUPS_AFTER
        if words[first] == "(" and whole_side and words[last + 1 : last + 2] in ([], [":"], ["="], ["in"]):
            words[first] = words[last] = ""
    return " ".join(filter(None, words))


def unformatted(statement: str) -> str:
    """A `canonical` statement without what else Black and Ruff respell, for comparing it with another.

    That is the form of numbers and strings, the joins between strings, and parentheses that only group.
    """
    words: list[str] = []
    is_group: list[bool] = []
    last = ""
    for match in _WORD.finditer(statement):
        word = match[0]
        if match["string"] is not None:
            joined = words.pop() if last.endswith('"') else '""'
            words.append(joined[:-1] + _contents(match["string"], match["prefix"]) + '"')
        elif match["number"]:
            number = re.sub("[ _]", "", match["number"])
            words.append(
                (number if number.isdigit() else repr(float(number))) + "j" * bool(match["imaginary"])
            )
        elif word == "(":
            is_called = last in (")", "]") or (last.isidentifier() and not keyword.iskeyword(last))
            is_group.append(not is_called)
            words += [word] * is_called
        elif not (word == ")" and is_group and is_group.pop()):
            words.append(word.lower() if word[0].isdigit() else word)
        last = word
    return " ".join(words).rstrip(",; ")


def _contents(text: str, prefix: str) -> str:
    """A string's text, with each field of an f-string between NUL characters."""

    def field(match: re.Match[str]) -> str:
        return match[0][0] if match[1] is None else f"\0{unformatted(canonical(match[1]))}\0"

    text = _ESCAPE.sub(lambda escape: escape[0].lower(), text).replace("\\\n", "")
    return _BRACES.sub(field, text) if "f" in prefix or "t" in prefix else text
