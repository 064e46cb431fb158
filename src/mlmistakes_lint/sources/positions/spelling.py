"""Write a piece of code without its layout."""

import re

from mlmistakes_lint.sources.parsing.lexer import tokens

_LITERAL = re.compile(r"""(\w*)(\"\"\"|'''|"|')(.*)\2""", re.DOTALL)
_QUOTE = re.compile(r"""\\*["']""")
_GROUPS_AFTER = frozenset({"=", "return", "in", "if", "elif", "while", "import", "assert", "with"})


def shortened(code: str, length: int) -> str:
    """The code on one line, without comments, in at most `length` characters."""
    text, position, last = "", 0, "open"
    code = code.rstrip(",; \t\n")
    for kind, start, end in tokens(code):
        if kind in ("newline", "comment"):
            continue
        gap, token = code[position:start], code[start:end]
        if "\n" in gap and kind == "close":
            text = text.removesuffix(",")
        elif gap and text and not ("\n" in gap and (last == "open" or token == ".")):
            text += " "
        text += token if token.isprintable() else " ".join(token.split())
        position, last = end, kind
        if len(text) > length:
            return text[: length - len("...")].rstrip() + "..."
    return text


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
