"""The order in which columns reach a model, and whether anything on their way checks their names."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Applied
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Fit, Learned, Prediction
from mlmistakes_lint.heuristics.listings import listed_columns
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.confidence import Basis
from mlmistakes_lint.values.kinds import Bundle, Data, Seq
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.table import Table

_DEEPEST = 4


class Swap(NamedTuple):
    """The same columns in two orders."""

    trained: Sequence[str]
    given: Sequence[str]
    basis: Basis = ()


def swap_between(flow: Flow, fit: Fit, prediction: Prediction) -> Swap | None:
    """Where the columns of a prediction stand in another order than those of its fit."""
    for trained, given in _stages(flow, fit.features, prediction.features):
        if swap := _swap(trained, given) or _swap_by_hand(flow, trained, given):
            return swap
    return None


def is_checked_by_a_step(flow: Flow, fit: Fit, prediction: Prediction) -> bool:
    """Whether a step before the model got both orders with their names, and so raised or put them right."""
    applied = {
        each.site: each for each in flow.all(Applied) if each.mark in prediction.features.columns.marks
    }
    calls = [call for call in flow.all(Call) if call.site in applied or call is prediction.call]
    fitted = {mark.site for mark in fit.features.marks(Learned)}
    inputs = [_input(call) for call in flow.all(Call) if call.site in fitted]
    frames = [each.table for each in inputs if isinstance(each, Data) and each.kind != "array"]
    return any(
        isinstance(given, Data) and given.kind != "array" and _swap(frame, given.table)
        for given in map(_input, calls)
        for frame in frames
    )


def is_unnamed(flow: Flow, call: Call | None) -> bool:
    """Whether a fit or a prediction is known to get its features without their names."""
    given = _input(call) if call else None
    if isinstance(given, Bundle):
        return is_unnamed(flow, next((each for each in flow.all(Call) if each.result is given), None))
    return isinstance(given, Seq) or (isinstance(given, Data) and given.kind == "array")


def _input(call: Call) -> Value | None:
    return next((each for each in call.arguments if isinstance(each, Data | Seq | Bundle)), None)


def _stages(flow: Flow, trained: Table, given: Table) -> Iterator[tuple[Table, Table]]:
    """The two tables, and what they were before each step that mixed the columns of both."""
    yield trained, given
    if trained.columns.rest is None or given.columns.rest is None:
        return
    for mark in (each for each in given.marks(Learned) if each in trained.columns.marks):
        inputs = _inputs(flow).get(mark, ())
        before = [[each for each in inputs if each.rows.covers(table.rows)] for table in (trained, given)]
        if all(len(each) == 1 for each in before):
            yield before[0][0], before[1][0]


@query
def _inputs(flow: Flow) -> dict[Event, list[Table]]:
    """The tables to which each step or statistic was applied."""
    found: dict[Event, list[Table]] = {}
    for each in flow.all(Applied):
        found.setdefault(each.mark, []).append(each.table)
    return found


def _orders(table: Table) -> list[list[Hashable]]:
    """The columns by where their values came from, and by their labels; nothing unless all are known."""
    named = table.columns.named
    if table.columns.rest is not None or not all(column.sure for column in named.values()):
        return []
    return [[column.origin and column.origin.name for column in named.values()], list(named)]


def _swap(trained: Table, given: Table) -> Swap | None:
    for first, second in zip(_orders(trained), _orders(given), strict=False):
        names = [name for name in first if isinstance(name, str)]
        if len(set(names)) == len(first) == len(second) and set(names) == set(second):
            return Swap(names, list(map(str, second))) if names != second else None
    return None


def _swap_by_hand(flow: Flow, trained: Table, given: Table) -> Swap | None:
    """A row that the code lists value by value says only by their names which columns they are."""
    names = [name for name in trained.columns.named if isinstance(name, str)]
    if not _orders(trained) or len(given.rows) != 1 or given.columns.named or len(names) < 2:
        return None
    dataset = given.rows[0].dataset
    row = next((_input(call) for call in flow.all(Call) if call.site == dataset.site), None)
    for _ in range(_DEEPEST):
        row = row.items.values[0] if isinstance(row, Seq) and len(row.items.values) == 1 else row
    if not isinstance(row, Seq) or row.site is None or len(row.items.values) != len(trained.columns.named):
        return None
    listed, guess = listed_columns(row.site, names)
    return Swap(names, listed, (guess,)) if sorted(listed) == sorted(names) and listed != names else None
