"""Finds the library call that gave a value."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.values.base import Value


def maker(walk: Walker, value: Value | None) -> Call | None:
    """For a value whose contents the walk does not keep, the call's arguments may still tell them."""
    return walk.makers.get(value) if value else None
