"""Where the walk of a file starts."""

from typing import NamedTuple

Definition = tuple[str, str]
"""A function's file, and its name as `symbols` spells it."""


class Entries(NamedTuple):
    program: bool = True
    """The file is run as `__main__`; otherwise it is only imported."""
    functions: tuple[str, ...] | None = None
    """Those to walk with unknown arguments, in order, unless a call has been followed into them by then.
    None: all."""
