"""Which calls of the user's functions are followed, so that a walk stays short."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import libcst as cst

from mlmistakes_lint.events.calls import Call, Displayed, Edited, Escaped, Inspected, Unfollowed
from mlmistakes_lint.events.data import Applied, Mention, Named, Split
from mlmistakes_lint.events.inputs import Listed
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.events.networks import Handed, Restored, Switched
from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.droughts import STEPS, Drought, distances_of, is_astray
from mlmistakes_lint.interpreter.modules import is_local
from mlmistakes_lint.interpreter.objects import Bound, Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.project.index.entries import NEVER
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Bundle, Data, Map, Seq, contents
from mlmistakes_lint.values.marks import Gathered, Resampled
from mlmistakes_lint.values.moment import Event

_ORDINARY = {Call, Edited, Escaped, Handed, Inspected, Listed, Mention, Named, Unfollowed}
"""The events of code that need not have anything to do with modelling."""
_OF_ARRAYS = {Applied, Displayed, Split}
"""Those that any arithmetic may add."""
_STEPS = STEPS | {Restored, Switched}
_DEPENDENCE = {Gathered, Resampled}
_Made = Literal["data", "steps"] | None


@dataclass(slots=True)
class _Record:
    """How the calls of one function have gone."""

    idle_calls: int = 0
    """Those that were given no data and no model."""
    idle_statements: int = 0
    makes: _Made = None
    """The most that such a call has made: data or a model, or steps of modelling too."""
    missed: bool = False
    """Some call was not followed."""
    sites: set[Site] = field(default_factory=set)
    """The calls that were."""


@dataclass(slots=True)
class _Detour:
    """The running calls that are aside from data and models."""

    ends: int | None = None
    """The budget at which they stop leading into further such calls; None if the innermost is not one."""


@dataclass(slots=True)
class Following:
    """How far one walk follows calls, and how they have gone."""

    shallow: bool = False
    """Little more than the calls of its entries is followed, as for local rules."""
    records: defaultdict[cst.CSTNode, _Record] = field(default_factory=lambda: defaultdict(_Record))
    searched: int = 0
    """How many events have been searched for callbacks."""


def _record(walk: Walker, function: Function) -> _Record:
    return walk.state(Following).records[function.node]


def within_bounds(walk: Walker, function: Function, call: Call, enter: Callable[[], Value]) -> Value | None:
    """The result of `enter`, or None if the call is not to be followed."""
    if walk.running.count(function.node) > (function.owner is not None):
        return None  # Recursion. A method may run on a second object, as in a tree of layers.
    if walk.state(Following).shallow and not _is_within_reach(walk, function):
        return None
    drought, own = walk.state(Drought), walk.flow.source
    drought.update(walk, was_far=call.site.block.source is not own)
    record, detour = _record(walk, function), walk.state(_Detour)
    idle = record.makes != "steps" and not _any_matters(call.arguments)
    aside = idle and not record.makes and _is_bystander(walk, function)
    budget, start, ends = walk.budget, len(walk.flow.events), detour.ends
    spent = (
        (aside and ends is not None and budget < ends)
        or (idle and _is_spent(walk, record, call))
        or (record.makes != "steps" and is_astray(walk, function, call, idle))
    )
    if spent or _reaches_a_bound(walk, function, idle and not record.makes):
        record.missed = True
        return None
    record.sites.add(call.site)
    detour.ends = (budget - bounds.DETOUR if ends is None else ends) if aside else None
    result = enter()
    detour.ends = ends
    drought.update(walk, was_far=function.block.source is not own)
    if idle:
        record.makes = _made(walk.flow.events[start:], call, result, aside) or record.makes
        record.idle_calls += 1
        record.idle_statements += budget - walk.budget
    return walk.semantics.left(walk, call, result)


def _is_within_reach(walk: Walker, function: Function) -> bool:
    """In a shallow walk: whether an entry calls it, or it leads straight on to data."""
    further = bounds.SHALLOW_DEPTH - len(walk.running)
    return len(walk.running) <= 1 or (
        further >= 0 and not is_local(function) and distances_of(walk, function).source <= further
    )


def _is_bystander(walk: Walker, function: Function) -> bool:
    """Whether a function of another file can lead to no data or model."""
    return function.block.source is not walk.flow.source and distances_of(walk, function).lead_nowhere


def may_learn(walk: Walker, function: Function, call: Call) -> bool:
    """Whether its text leads to a step, a statistic, data or a model, or it is handed code that the text
    cannot show."""
    distances, given = distances_of(walk, function), call.arguments[function.owner is not None :]
    is_plain = distances.lead_nowhere and distances.statistic == NEVER
    return not is_plain or any(isinstance(each, Instance | Function | Bound) for each in given)


def _made(events: Iterable[Event], call: Call, result: Value, aside: bool) -> _Made:
    """What came of a call that was given no data and no model. A bystander's arrays are not data."""
    kinds = set(map(type, events)) - _ORDINARY
    kinds -= _OF_ARRAYS if aside else set()
    if kinds & _STEPS or _has_layers(call):
        return "steps"
    left = [result, *call.arguments]
    if aside:  # The index can be wrong, as where a subclass overrides what it saw.
        has_a_model = any(isinstance(part, Estimator) for value in left for part in contents(value, 1))
        return "data" if has_a_model or kinds else None
    return "data" if kinds or _any_matters(left) else None


def was_missed(walk: Walker, function: Function) -> bool:
    """Whether the function may be called in a way that the walk has not seen."""
    return _record(walk, function).missed


def note_callbacks(walk: Walker) -> None:
    """Count as missed the functions that were handed to code whose calls of them were not followed."""
    events = walk.flow.events
    for call in events[walk.state(Following).searched :]:
        if (
            type(call) is Call
            and not isinstance(call.result, Bound)
            and not isinstance(call.receiver, Seq | Map)
        ):
            for given in call.arguments:
                function = given.function if isinstance(given, Bound) else given
                if (
                    isinstance(function, Function)
                    # What comes back as it was is seen wherever it goes next.
                    and call.result is not given
                    and call.site not in (record := _record(walk, function)).sites
                ):
                    record.missed = True
    walk.state(Following).searched = len(events)


def _is_spent(walk: Walker, record: _Record, call: Call) -> bool:
    """A short function may go on giving paths and settings, and the file's own calls get more tries."""
    if type(call.site.node) is cst.FunctionDef:
        return False  # It is walked alone.
    is_own = call.site.block.source is walk.flow.source
    if record.makes:
        many = record.idle_calls >= bounds.MAKING_CALLS
        return many and not is_own and record.idle_statements > bounds.MAKING_STATEMENTS
    if is_own and record.idle_calls < bounds.OWN_IDLE_CALLS:
        return False
    if record.idle_statements <= bounds.SHORT_CALL * record.idle_calls and call.use == "kept":
        return not is_own and record.idle_calls >= bounds.CALLS_OF_ONE_FUNCTION
    return record.idle_statements > bounds.IDLE_STATEMENTS


def _reaches_a_bound(walk: Walker, function: Function, idle: bool) -> bool:
    if walk.budget <= 0:
        bound = "its budget of statements"
    elif len(walk.running) >= bounds.CALL_DEPTH:
        bound = f"{bounds.CALL_DEPTH} nested calls"
    elif not idle and walk.followed[function.node] >= bounds.CALLS_OF_ONE_FUNCTION:
        bound = f"{bounds.CALLS_OF_ONE_FUNCTION} calls of one function"
    else:
        return False
    walk.flow.notify(f"the analysis reached {bound} and stopped following calls, so it may miss mistakes")
    return True


def _has_layers(call: Call) -> bool:
    """Whether a constructor has left a library's objects on its instance, as that of a network does."""
    receiver = call.arg(0)
    if not isinstance(receiver, Instance) or call.name != ".__init__":
        return False
    return any(receiver.cls.foreign_bases()) and any(isinstance(part, Thing) for part in receiver.parts())


def _any_matters(values: Iterable[Value]) -> bool:
    return any(_matters(part) for value in values for part in contents(value, 1))


def _matters(value: Value) -> bool:
    """Real rows, a side of a split, rows that repeat or come in groups, or a model."""
    if not isinstance(value, Data):
        return isinstance(value, Estimator | Bundle)
    table = value.table
    return table.grain == "rows" and (
        (value.kind is not None and not table.made_of("opaque", "blank", "made"))
        or any(
            not cut.incidental and cut.split.method != "derived" for part in table.rows for cut in part.cuts
        )
        or not _DEPENDENCE.isdisjoint(map(type, table.facts))
    )
