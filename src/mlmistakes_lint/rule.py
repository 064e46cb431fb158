"""What a rule is, and what it hands back."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from mlmistakes_lint.findings import Fix, Level

if TYPE_CHECKING:
    from mlmistakes_lint.events.log import Flow
    from mlmistakes_lint.sources.positions.site import Site
    from mlmistakes_lint.values.confidence import Basis
    from mlmistakes_lint.values.moment import Event

Option = float | str | Sequence[float | str]


def kind_of_option(value: object) -> str | None:
    """What a message calls such a value of an option; None if no option can have it."""
    if isinstance(value, list | tuple):
        plain = all(kind_of_option(item) in ("a number", "a string") for item in value)
        return "a list of strings or numbers" if plain else None
    if isinstance(value, int | float):
        return "a number" if math.isfinite(value) and not isinstance(value, bool) else None
    return "a string" if isinstance(value, str) else None


@dataclass(frozen=True, slots=True)
class Problem:
    """One mistake. Problems of one rule at one site, or of one cause, are reported once."""

    site: Site
    message: str
    trace: Sequence[tuple[Site, str]] = ()
    level: Level | None = None
    """Overrides the rule's level."""
    fix: Fix | None = None
    cause: Hashable = None
    """Equal for problems that one change would mend."""
    witnesses: Sequence[Event] = ()
    """Events that it needs besides those of its `story`. All must be able to lie on one path."""
    basis: Basis = ()
    """What the rule itself guesses."""
    moved_from: Site | None = None
    """The place in a helper where it happens, if `site` is the call that is at fault."""


class Rule:
    """Subclass this in a module that the `mlmistakes_lint.rules` entry-point group names."""

    name: ClassVar[str]
    code: ClassVar[str]
    level: ClassVar[Level]
    """Rules of level `note` are off unless selected."""
    summary: ClassVar[str]
    """What goes wrong, in one sentence."""
    why: ClassVar[str]
    repair: ClassVar[str]
    ignore_when: ClassVar[str]
    wrong: ClassVar[str]
    """A program that this rule reports. Like the prose above, it may be indented."""
    right: ClassVar[str]
    """The same program, repaired."""
    triggers: ClassVar[tuple[str, ...]] = ()
    """The rule can fire only if the file, a project module that it imports, or the script that saved a
    file that it loads holds one of these pieces of text. A file that triggers no selected rule is not
    parsed. Empty: every file."""
    local: ClassVar[tuple[str, ...]] = ()
    """For a rule whose mistake shows in one function, whoever calls it: regular expressions, one of which
    that function's code must match. There each statement is one line, without indentation."""
    options: ClassVar[Mapping[str, Option]] = {}
    """Numbers, strings or lists of either that users may set, with their defaults."""
    needs_data: ClassVar[bool] = False
    """The rule runs only with `--read-data`."""

    def __init__(self, options: Mapping[str, Option] | None = None) -> None:
        self.option: dict[str, Any] = {**self.options, **(options or {})}

    def check(self, flow: Flow) -> Iterable[Problem]:
        """Judge the record of one program's walk."""
        return ()
