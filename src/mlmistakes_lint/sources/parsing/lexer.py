"""Just enough of Python's lexical rules to find logical lines and comments, in any version's syntax.

The standard tokenizer is several times slower, and knows only the syntax of the running Python.
All text here has `\\n` line ends.
"""

import re
from collections.abc import Iterator

QUOTES = ('"""', "'''", '"', "'")


def _string(quote: str, formatted: bool) -> str:
    """The pattern of a string. It leaves alone an f-string whose fields might reuse its quotes."""
    mark = quote[0]
    stops = mark + ("\\n" if len(quote) == 1 else "") + ("{" if formatted else "")
    parts = [rf"[^\\{stops}]++", r"\\[^{]|\\" if formatted else r"\\(?s:.)"]
    if len(quote) == 3:
        parts.append(f"{mark}(?!{mark}{mark})")
    if formatted:
        other = "'" if mark == '"' else '"'
        parts.append(rf"""\{{\{{|\{{(?>(?:[^"'{{}}\n]++|{other}[^"'\\\n]*+{other})*)\}}""")
    opening = quote if len(quote) == 3 else f"{mark}(?!{mark}{mark})"
    return f"{opening}(?>(?:{'|'.join(parts)})*){quote}"


_PLAIN_STRING = "|".join(_string(quote, formatted=False) for quote in QUOTES)
_SIMPLE_FSTRING = "|".join(_string(quote, formatted=True) for quote in QUOTES[2:])
_ANY_STRING = rf"(?<![fFtT])(?<![fFtT][rR])(?:{_PLAIN_STRING})|{_SIMPLE_FSTRING}"


def _bracketed(depth: int) -> str:
    inner = f"|{_bracketed(depth - 1)}" if depth > 1 else ""
    return rf"""[(\[{{](?>(?:[^"'#()\[\]{{}}]++{inner}|{_ANY_STRING}|#.*+)*)[)\]}}]"""


_ORDINARY_LINE = re.compile(rf"""(?>(?:[^"'#()\[\]{{}}\\\n]++|{_bracketed(3)}|{_ANY_STRING}|\\\n)*)""")
_TOKEN = re.compile(
    r"""(?>(?:[ \t\f]|\\\n)*)(?:
        (?P<quote>(?i:[rbuft]|[bft]r|r[bft])?(?:\"\"\"|'''|"|'))
        |(?P<word>\w+)|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<comment>\#.*)|(?P<newline>\n)|(?P<operator>.)
    )""",
    re.VERBOSE,
)
_STRING = re.compile(_PLAIN_STRING)
_FSTRING_STOP = re.compile(r"""\\N\{[\w -]*\}|\\[^{}]|\{\{|["'{}\n]""")
_FIELD_STOP = re.compile(r"""(?<!\w)(?i:[ft]r?|r[ft])(?=["'])|#.*|["'()\[\]{}:]""")
_QUOTE = re.compile("|".join(QUOTES))
_MAX_FSTRING_NESTING = 150  # As in CPython.


def tokens(text: str, position: int = 0) -> Iterator[tuple[str, int, int]]:
    """Yield (kind, start, end). An operator comes one character at a time, and an f-string whole.

    The kinds: word, string, unclosed (a quote that nothing closes), open, close, comment, newline, operator.
    """
    while match := _TOKEN.match(text, position):
        kind = str(match.lastgroup)
        start, position = match.span(kind)
        if kind == "quote":
            prefix = match[kind].rstrip("\"'").lower()
            end = _string_end(text, start + len(prefix), formatted="f" in prefix or "t" in prefix)
            kind, position = ("string", end) if end else ("unclosed", position)
        yield kind, start, position


def line_end(text: str, start: int) -> tuple[int, bool]:
    """Where the code of the logical line at `start` ends, before any comment, and whether it is whole.

    A line with an open string or bracket runs to the end of the text.
    """
    match = _ORDINARY_LINE.match(text, start)
    position = match.end() if match else start
    if text[position : position + 1] in "\n#":
        return position, True
    if text[position] in "\"'":  # The string's prefix lies before the place where the pattern gave up.
        position = start
    depth = 0
    for kind, begin, _ in tokens(text, position):
        if kind == "open":
            depth += 1
        elif kind == "close":
            depth -= 1
        elif kind == "unclosed":
            return len(text), False
        elif depth <= 0 and kind in ("newline", "comment"):
            return begin, True
    return len(text), depth <= 0


def _string_end(text: str, start: int, formatted: bool, nesting: int = 0) -> int | None:
    if not formatted:
        match = _STRING.match(text, start)
        return match.end() if match else None
    opening = _QUOTE.match(text, start)
    if not opening or nesting > _MAX_FSTRING_NESTING:
        return None
    quote, position = opening[0], opening.end()
    specs = 0  # Fields that are open and have reached their format specification.
    while stop := _FSTRING_STOP.search(text, position):
        position = stop.end()
        if text.startswith(quote, stop.start()):
            return stop.start() + len(quote)
        if stop[0] == "\n" and len(quote) == 1 and not specs:
            return None
        if stop[0] == "}" and specs:
            specs -= 1
        elif stop[0] == "{":
            end = _expression_end(text, position, nesting)
            if end is None:
                return None
            specs += text[end - 1] == ":"
            position = end
    return None


def _expression_end(text: str, position: int, nesting: int) -> int | None:
    """The place after the `}` or `:` that ends the expression in an f-string's field."""
    depth = 0
    while stop := _FIELD_STOP.search(text, position):
        first, position = stop[0][0], stop.end()
        if first in "}:" and not depth:
            return position
        if first in "([{":
            depth += 1
        elif first in ")]}":
            depth -= 1
        elif first not in "#:":
            formatted = first.isalpha()
            end = _string_end(text, position if formatted else stop.start(), formatted, nesting + 1)
            if end is None:
                return None
            position = end
    return None
