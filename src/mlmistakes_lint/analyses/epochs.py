"""What the loops of a training run go over, and in which of them a scheduler is meant to step."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.training import Scheduled, Stepped
from mlmistakes_lint.sources.syntax import kind
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.kinds import Const, Data, Number, Ref, Seq, Span, contents, key_of
from mlmistakes_lint.values.moment import Loop
from mlmistakes_lint.values.rows import Rows

Unit = Literal["epochs", "batches"]
_STEEP = 0.9
"""A rate that is multiplied by this or less every few batches is soon gone."""


class Pace(NamedTuple):
    """How often a scheduler steps."""

    unit: Unit
    epochs: Loop
    step: Stepped


def goes_over(loop: Loop, source: Value) -> bool:
    """Directly, or with a counter beside each item."""
    parts = list(contents(loop.over, 2)) if loop.over else []
    counted = (each.loop.over for each in parts if isinstance(each, Number) and each.loop and each.loop.over)
    return source in parts or any(source in contents(each, 1) for each in counted)


def moves_with(key: object, loop: Loop) -> bool:
    """Whether the key of a value, or the subject of an assumption, names the loop's item or its counter."""
    return any(_is_of_a_pass(each, loop) for each in _leaves(key, set()))


def _leaves(key: object, seen: set[int]) -> Iterator[object]:
    """Conditions share their parts, and are far larger when written out. So each is opened once."""
    if not isinstance(key, tuple | frozenset):
        yield key
    elif id(key) not in seen:
        seen.add(id(key))
        for each in key:
            yield from _leaves(each, seen)


def _is_of_a_pass(key: object, loop: Loop) -> bool:
    if isinstance(key, Loop):
        parts = contents(loop.over, 2) if loop.over else ()
        return key is loop or any(isinstance(each, Number) and each.loop is key for each in parts)
    return isinstance(key, Data) and key.born > loop.born and key.table.grain == "row"


def counts(loop: Loop) -> bool:
    """Whether it goes over a range."""
    return isinstance(loop.over, Span) or (isinstance(loop.over, Seq) and loop.over.kind == "range")


def pace_of(flow: Flow, scheduled: Scheduled) -> Pace | None:
    """It is known where the optimiser steps in a loop within a counted one, and nothing but the number of the
    epoch holds the scheduler back, or a flag that chooses no other place for its step."""

    def loops(event: Scheduled | Stepped) -> list[Loop]:
        return [each for each in event.at.loops if each.symbolic and each.born > scheduled.scheduler.time]

    mine = loops(scheduled)
    places = [each for each in flow.all(Scheduled) if each.scheduler is scheduled.scheduler]
    deepest, is_alone = max(len(loops(each)) for each in places), len({each.site for each in places}) == 1
    for step in flow.all(Stepped):
        theirs = loops(step)
        if step.optimiser is scheduled.optimiser and len(theirs) > 1 and counts(theirs[0]):
            own = set(scheduled.at.when) - {*step.at.when, *scheduled.scheduler.at.when}
            is_free = all(moves_with(key, theirs[0]) or (is_alone and _is_flag(key)) for key, _, _ in own)
            if is_free and (mine == theirs or (mine == theirs[:1] and deepest == 1)):
                return Pace("batches" if mine == theirs else "epochs", theirs[0], step)
    return None


def _is_flag(key: object) -> bool:
    """An unknown variable or attribute, rather than the result of a call or a comparison."""
    datasets = key.table.rows.datasets if isinstance(key, Data) and key.unknown else []
    is_member = isinstance(key, Data) and key.owner is not None
    is_imported = isinstance(key, tuple) and key[:1] == (Ref,)
    return is_imported or any(is_member or kind(each.site) == "Name" for each in datasets)


def sized_in(scheduled: Scheduled, epochs: Loop) -> tuple[Unit, Basis] | None:
    """What a scheduler's sizes count: it is told the number of epochs, or a multiple of a loader's length."""
    made, ends = scheduled.scheduler, list(_ends(epochs))
    if scheduled.in_batches or any(map(_is_a_length, scheduled.sizes)):
        return None if any(map(_is_a_length, ends)) else ("batches", ())
    told = [*scheduled.sizes, *filter(None, [made.arg(None, "epochs")])]
    if any(_is_the_same(size, end) for size in told for end in ends):
        return "epochs", ()
    sizes, limits = ([each.value for each in values if isinstance(each, Const)] for values in (told, ends))
    decay = made.constant(2, "gamma", default=0.1) if made.last_name.endswith("StepLR") else None
    is_final = made.last_name == "CosineAnnealingLR" or (isinstance(decay, float) and decay <= _STEEP)
    numbers = all(type(each) in (int, float) for each in (*sizes, *limits))
    if is_final and numbers and limits and 0 < len(sizes) == len(told) and 0 < max(sizes) <= max(limits):
        return "epochs", (Guess(made.site, "its size counts epochs, as it is less than their number"),)
    return None


def _ends(loop: Loop) -> Iterator[Value]:
    """What may be called the number of a counted loop's passes."""
    if isinstance(loop.over, Span):
        yield loop.over.stop
    elif isinstance(loop.over, Seq) and loop.over.items.values:
        yield from (Const(len(loop.over.items.values)), loop.over.items.values[-1])


def _is_a_length(value: Value) -> bool:
    base = value.base if isinstance(value, Number) else None
    return isinstance(base, Rows) or (isinstance(base, tuple) and base[:1] == ("share",))


def _is_the_same(size: Value, end: Value) -> bool:
    """Or a share of it. The loop may add one to it, to count from one."""
    if isinstance(size, Number) and isinstance(end, Number):
        return size.base == end.base and 0 < size.scale <= end.scale
    if isinstance(size, Data) and isinstance(end, Data):
        untouched = size.table.columns.blended().form == ()
        return untouched and bool(size.table.rows) and size.table.rows == end.table.rows
    return key_of(size) == key_of(end)
