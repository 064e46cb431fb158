"""What all repairs are made of."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from mlmistakes_lint.api import (
    Edit,
    Event,
    Fix,
    Flow,
    Holdout,
    Site,
    Table,
    Unseen,
    Uses,
    without_line,
)
from mlmistakes_lint.sources.syntax import field, is_target

P = ParamSpec("P")
T = TypeVar("T")


def repair(make: Callable[Concatenate[Flow, P], Fix]) -> Callable[Concatenate[Flow, P], Fix | None]:
    """No fix, where none is wanted or making it raises `Unseen`."""

    @wraps(make)
    def attempt(flow: Flow, /, *args: P.args, **kwargs: P.kwargs) -> Fix | None:
        try:
            return make(flow, *args, **kwargs) if flow.wants_fixes else None
        except Unseen:
            return None

    return attempt


def require(*conditions: object) -> None:
    if not all(conditions):
        raise Unseen


def present(value: T | None) -> T:
    if value is None:
        raise Unseen
    return value


def only(values: Iterable[T]) -> T:
    """The one value that they all are, as when each pass through a line must call for the same repair."""
    distinct = list(dict.fromkeys(values))
    require(len(distinct) == 1)
    return distinct[0]


def fix_of(title: str, edits: Iterable[Edit | None]) -> Fix:
    made = tuple(dict.fromkeys(map(present, edits)))
    require(made)
    return Fix(title, made)


def removal(site: Site) -> Edit:
    """Delete the site's statement, unless that would leave a suite empty."""
    suite = present(site.statement.parent).parent
    require(suite is None or len(field(suite, "body")) > 1)
    return present(without_line(site.statement))


def is_rebound(uses: Uses, name: Site, earlier: Site, later: Site) -> bool:
    """Whether the variable may get a new value between two statements."""
    return any(map(is_target, uses.variable(name).between(earlier, later)))


def parting_of(holdout: Holdout) -> Event | None:
    """What set the held-out rows apart: a split, or the load of their own file."""
    return holdout.cut.split if holdout.cut else holdout.held.rows[0].dataset.load


def same_columns(first: Table, second: Table) -> bool | None:
    """None if the record cannot tell."""
    one, other = first.columns, second.columns
    if one.rest and other.rest:
        return None
    if one.rest or other.rest:
        return False
    names = [[name if isinstance(name, str) else None for name in each.named] for each in (one, other)]
    return False if names[0] != names[1] else None if None in names[0] else True
