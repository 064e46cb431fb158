"""The steps of a finding's trace: loaded, learned, split, scored."""

from collections.abc import Iterable, Sequence

from mlmistakes_lint.analyses.holdouts import Holdout
from mlmistakes_lint.analyses.reported import SUSPICIOUS_SCORE, reported
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Estimator, Prediction, Score
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.confidence import Basis
from mlmistakes_lint.values.kinds import Data, contents
from mlmistakes_lint.values.moment import Caller, Event
from mlmistakes_lint.values.rows import Rows


class Step(tuple[Site, str]):
    """A place and what happened there. It remembers its events, by which the finding is weighed."""

    witnesses: Sequence[Event] = ()
    basis: Basis = ()


Beat = tuple[Event | None, str]


def story(rows: Rows, *beats: Beat, holdout: Holdout | None = None) -> list[tuple[Site, str]]:
    """Where the rows were loaded, then these events and those of a holdout, in the order that they ran."""
    loads = (dataset.site for dataset in rows.datasets[:2] if dataset.loaded)
    steps = {site: Step((site, "the rows are loaded here")) for site in loads}
    told = [(event, text) for event, text in (*beats, *_beats(holdout)) if event is not None]
    first = {event.site: text + _quote(event) for event, text in reversed(told)}
    for event, _ in sorted(told, key=lambda beat: beat[0].time):
        step = steps[event.site] = Step((event.site, first[event.site]))
        step.witnesses = [each for each, _ in told if each.site == event.site]
        step.basis = holdout.basis if holdout else ()
    return list(steps.values())


def _quote(event: Event) -> str:
    """A stored score that is too good to be true is evidence of the mistake."""
    figure = reported(event) if isinstance(event, Score) else None
    return f"; this cell reported {figure.text}" if figure and figure.value >= SUSPICIOUS_SCORE else ""


def _beats(holdout: Holdout | None) -> Iterable[Beat]:
    if holdout is None:
        return
    split = holdout.split
    if split and split.method != "item":
        yield split, "the folds are made here" if holdout.is_fold else "the held-out rows are set apart here"
    elif not isinstance(holdout.event, Prediction | Split):
        yield holdout.event, "these rows are held out"
    if holdout.fit:
        yield holdout.fit, "the model is trained here"
    if holdout.scores:
        yield holdout.scores[0], "the held-out rows are scored here"
    elif holdout.prediction:
        yield holdout.prediction, "the model predicts on the held-out rows here"


def called_from(event: Event) -> Beat:
    """The first call that handed data to the helper where something happened. `main()` tells nothing,
    and nor does a call within which the helper is written."""
    calls = (call for call in event.at.callers if isinstance(call, Caller) and _hands_over_rows(call))
    site = next((call for call in calls if call.statement != event.site.statement), None)
    return (Event(event.at._replace(site=site, time=event.time - 1)) if site else None), "called from here"


def _hands_over_rows(call: Caller) -> bool:
    # The walk enters a function that nothing calls at its definition.
    parts = (part for value in call.arguments for part in contents(value, 2))
    return type(call.node).__name__ != "FunctionDef" and any(
        isinstance(part, Data) and part.table.rows and not part.unknown for part in parts
    )


def handed_in(event: Event, rows: Rows, *others: Event) -> Site:
    """The call that is to blame for an event in a helper: the outermost that hands it these rows, and
    within which none of the other events happens. Without one, the event's own place."""
    site, callers = event.site, event.at.callers
    for depth in reversed(range(len(callers))):
        call = callers[depth]
        if _leads_to(call, depth, others) or not isinstance(call, Caller) or not _holds(call.arguments, rows):
            break
        site = call
    return site


def _leads_to(call: Site, depth: int, events: Sequence[Event]) -> bool:
    return any(call in (each.site, *each.at.callers[depth : depth + 1]) for each in events)


def _holds(arguments: Sequence[Value], rows: Rows) -> bool:
    parts = (part for value in arguments if not isinstance(value, Estimator) for part in contents(value, 2))
    return any(isinstance(part, Data) and part.table.rows.same(rows) for part in parts)


def in_own_file(flow: Flow, event: Event) -> Site:
    """The event's place, or the last call in the checked file that led to it. Advice is for that file."""
    sites = (event.site, *reversed(event.at.callers))
    return next((site for site in sites if site.path == flow.source.path), event.site)


def feeding_call(event: Event, *others: Event) -> Site:
    """The outermost call that leads to an event and to none of the others; else the event's own place."""
    for depth, call in enumerate(event.at.callers):
        if not _leads_to(call, depth, others) and type(call.node).__name__ != "FunctionDef":
            return call
    return event.site
