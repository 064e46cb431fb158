"""Write a piece of code without its layout."""

import keyword
import re

from mlmistakes_lint.sources.parsing.lexer import tokens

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
