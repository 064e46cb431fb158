"""Small pieces of wording, and the escaping that keeps the user's text from acting on a terminal or a log."""

import re

from mlmistakes_lint.findings import Finding, Location, Notice
from mlmistakes_lint.sources.positions.spelling import shortened

_ACTIVE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029]"  # Terminal escapes and line ends.
    r"|[\u202a-\u202e\u2066-\u2069]"  # Overrides of the writing direction.
    r"|[\ud800-\udfff]"  # Undecodable bytes in file names.
    r"|^ *::|##\["  # The two spellings of a GitHub workflow command.
)


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal or a CI runner would obey written as an escape."""
    if text.isprintable() and "::" not in text and "##[" not in text:
        return text
    return _ACTIVE.sub(_escape_last, text)


def _escape_last(match: re.Match[str]) -> str:
    point = ord(match[0][-1])
    return match[0][:-1] + (f"\\x{point:02x}" if point < 0x100 else f"\\u{point:04x}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def place(location: Location) -> str:
    """Where a reader finds the code: in a notebook, by cell."""
    if not location.path:
        return location.in_words
    parts = (location.path, location.cell_name, location.region.line, location.region.column)
    return ":".join(map(str, filter(None, parts)))


def naming_cell(message: str, location: Location) -> str:
    """For formats that point into the stored JSON of a notebook, and so have no field for the cell."""
    return message if location.cell is None else f"{location.in_words}: {message}"


def code_at(location: Location, length: int) -> str:
    """The code of a place, on one line."""
    *lines, last = location.lines or ("",)
    code = "\n".join([*lines, last[: location.region.end_column - 1]])
    return shortened(code[location.region.column - 1 :], length)


def doubt(finding: Finding) -> str:
    """What follows the rule's name where the finding is not sure."""
    return "" if finding.confidence == "high" else f" ({finding.confidence} confidence)"


def notice_text(notice: Notice) -> str:
    about = "" if notice.path in ("", ".") else f"{notice.path}: "
    return f"{'error' if notice.fatal else 'note'}: {about}{notice.message}"
