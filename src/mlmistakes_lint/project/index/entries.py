"""Where the walk of a file starts, and which functions it reaches."""

from typing import NamedTuple

Definition = tuple[str, str]
"""A function's file, and its name as `symbols` spells it."""


class Entries(NamedTuple):
    program: bool = True
    """The file is run as `__main__`; otherwise it is only imported."""
    functions: tuple[str, ...] | None = None
    """Those to walk with unknown arguments, in order, unless a call has been followed into them by then.
    None: all."""
    shallow: bool = False
    """Only the functions' own calls are followed, to learn what they return."""
    aside: tuple[str, ...] = ()
    """Those of the functions that lead to no data or model, and so are walked in that way in any case."""


class Calls(NamedTuple):
    """What became of the project's functions in one walk."""

    followed: tuple[Definition, ...] = ()
    missed: tuple[Definition, ...] = ()
    """Those that were handed to unknown code, or had a call cut off by a bound."""
