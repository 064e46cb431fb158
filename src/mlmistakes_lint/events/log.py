"""The record of one program's walk."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.values.moment import Event

if TYPE_CHECKING:
    from mlmistakes_lint.sources.positions.site import Site
    from mlmistakes_lint.sources.source import Source

E = TypeVar("E", bound=Event)
T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_TIME = attrgetter("at.time")


class Flow:
    """Every event in the order of execution, with those of the project modules that were followed."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.events: list[Event] = []
        self.notices: list[str] = []
        """What the user should know about the analysis itself, such as a bound that cut it short."""
        self.wants_fixes = True
        """False where none would be shown. Proving a fix safe can cost as much as the walk."""
        self.answers: dict[object, Any] = {}

    def all(self, kind: type[E]) -> Sequence[E]:
        """The events of one kind, in order. For use once the walk has ended."""
        return _by_type(self).get(kind, ())

    def calls(self, *names: str) -> list[Call]:
        """The calls with one of these names (`sklearn.KFold`, `.drop`), in order."""
        index = _by_name(self)
        if len(names) == 1:
            return list(index.get(names[0], ()))
        return sorted((call for name in set(names) for call in index.get(name, ())), key=_TIME)

    def notify(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)

    def reached(self, bound: str, site: Site | None = None) -> None:
        """Tell the user of a bound that may cost a finding."""
        where = f" at `{site.brief}`" if site else ""
        self.notify(f"the analysis reached its bound of {bound}{where}, so it may miss mistakes")


def query(question: Callable[[Flow, *Ts], T]) -> Callable[[Flow, *Ts], T]:
    """Work out the answer once for each flow and any further arguments, however many rules ask."""

    @wraps(question)
    def ask(flow: Flow, *about: *Ts) -> T:
        key = (question, *about) if about else question
        if key not in flow.answers:
            flow.answers[key] = question(flow, *about)
        answer: T = flow.answers[key]
        return answer

    return ask


@query
def _by_type(flow: Flow) -> dict[type, list[Any]]:
    index: dict[type, list[Any]] = {}
    for event in flow.events:
        index.setdefault(type(event), []).append(event)
    return index


@query
def _by_name(flow: Flow) -> dict[str, list[Call]]:
    index: dict[str, list[Call]] = {}
    for call in sorted(flow.all(Call), key=_TIME):
        index.setdefault(call.name, []).append(call)
    return index
