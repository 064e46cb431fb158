"""How a wrong setting, option or plug-in is reported."""

from collections.abc import Iterable


class SettingsError(Exception):
    """The run cannot start: a setting, an option or a plug-in is wrong. The message says which."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` does not exist, and suggest the nearest name that does."""
    from difflib import get_close_matches

    spelling = {each.lower(): each for each in known}
    nearest = get_close_matches(name.lower(), spelling, n=1)
    return f"unknown {kind} {name!r}" + (f"; did you mean {spelling[nearest[0]]!r}?" if nearest else "")


def expect(holds: bool, key: str, what: str) -> None:
    if not holds:
        raise ValueError(f"{key} must be {what}")
