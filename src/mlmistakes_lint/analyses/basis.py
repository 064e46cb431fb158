"""What several events together rest on."""

from collections.abc import Iterator, Sequence

from mlmistakes_lint.events.data import Applied, Split
from mlmistakes_lint.events.models import Fit, Learned, Prediction, Score
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.marks import Doubted, Resampled, Statistic
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.paths import Restated
from mlmistakes_lint.values.table import Table, of_type

_DOUBTFUL, _UNLIKELY = 3, 10
"""Numbers of conditions. Code ties them together in more ways than the walk can see."""


def basis_of(witnesses: Sequence[Event]) -> Basis:
    """Their own guesses, and those about what became of the data on its way from the first to the others."""
    start = min((event.time for event in witnesses), default=0)
    return tuple(dict.fromkeys(guess for event in witnesses for guess in _guesses(event, start)))


def doubt_of_a_path(witnesses: Sequence[Event]) -> Basis:
    """The guess that one run has all these events, if many undecided conditions lie between them."""
    guards = [{each for each in event.at.when if type(each.subject) is not Restated} for event in witnesses]
    count = len(set.union(*guards) - set.intersection(*guards)) if guards else 0
    if count < _DOUBTFUL:
        return ()
    deepest = max(witnesses, key=lambda event: len(event.at.when))
    what = f"the {count} conditions that lead here can all hold in one run"
    return (Guess(deepest.site, what, "medium" if count < _UNLIKELY else "low"),)


def _guesses(event: Event, since: int) -> Iterator[Guess]:
    yield from event.at.basis
    if isinstance(event, Learned | Statistic | Resampled):
        yield from event.rows.doubts(since)
    for table in filter(None, _tables(event)):
        yield from table.rows.doubts(since)
        for doubt in of_type(table.facts, Doubted):
            yield from doubt.at.basis if doubt.time > since else ()
    if isinstance(event, Score):
        for prediction in event.predictions:
            yield from _guesses(prediction, since)


def _tables(event: Event) -> Sequence[Table | None]:
    if isinstance(event, Fit):
        return event.features, event.labels
    if isinstance(event, Prediction):
        return (event.features,)
    if isinstance(event, Score):
        return event.truth, event.predicted
    if isinstance(event, Split):
        return event.inputs
    return (event.table,) if isinstance(event, Applied) else ()
