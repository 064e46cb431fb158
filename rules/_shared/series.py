"""What a file's name says about its place among others."""

import re

from mlmistakes_lint.api import Flow

_LESSON = re.compile(r"(?i)(?:ch|chapter|section|lesson|lecture)[ _-]?\d")
_NUMBERED = re.compile(r"(?i)(?:part|step)?[ _-]?(\d\d?)(?![\da-z])")


def is_lesson(flow: Flow) -> bool:
    """A chapter of a book or course shows one technique, or many side by side, and decides nothing."""
    return any(map(_LESSON.match, flow.source.path.parts[-2:]))


def continues_a_series(flow: Flow) -> bool:
    """The file is numbered, and not the first. A numbered folder may be a project of its own."""
    numbered = _NUMBERED.match(flow.source.path.name)
    return numbered is not None and int(numbered[1]) > 1
