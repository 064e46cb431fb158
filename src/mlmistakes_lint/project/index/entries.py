"""Where the walk of a file starts, and which functions it reaches."""

from pathlib import Path
from typing import NamedTuple

Definition = tuple[str, str]
"""A function's file, and its name as `symbols` spells it."""

FAR = 4
"""Calls. Greater distances are not told apart."""
NEVER = FAR + 1


class Distances(NamedTuple):
    """How many calls lie between a function and the nearest text that holds each of these."""

    step: int = 0
    """A split, fit, prediction, metric or the like."""
    source: int = 0
    """Something that makes, loads or saves data or a model."""
    statistic: int = 0

    @property
    def lead_nowhere(self) -> bool:
        """To no step at all, and to no data or model nearby."""
        return self.step == NEVER and self.source >= FAR


class Survey:
    """What a run's index says of the project. This one stands for no index, and so rules out nothing."""

    def distances(self, function: Definition) -> Distances:
        return Distances()

    def is_shared(self, module: Path) -> bool:
        return False


class Entries(NamedTuple):
    program: bool = True
    """The file is run as `__main__`; otherwise it is only imported."""
    functions: tuple[str, ...] | None = None
    """Those to walk with unknown arguments, in order, unless a call has been followed into them by then.
    None: all."""
    shallow: bool = False
    """Little more than the functions' own calls is followed, to learn what they return."""
    aside: tuple[str, ...] = ()
    """Those of the functions that only local rules ask for, and so are walked in that way in any case."""


class Calls(NamedTuple):
    """What became of the project's functions in one walk."""

    followed: tuple[Definition, ...] = ()
    missed: tuple[Definition, ...] = ()
    """Those that were handed to unknown code, or had a call cut off by a bound."""
