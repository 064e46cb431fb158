"""The steps of a finding's trace: loaded, learned, split, scored."""

from collections.abc import Iterable

from mlmistakes_lint.analyses.holdouts import Holdout
from mlmistakes_lint.analyses.reported import SUSPICIOUS_SCORE, reported
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Prediction, Score
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Rows

Step = tuple[Site, str]
Beat = tuple[Event | None, str]


def story(rows: Rows, *beats: Beat, holdout: Holdout | None = None) -> list[Step]:
    """Where the rows were loaded, then these events and those of a holdout, in the order that they ran."""
    steps = {dataset.site: "the rows are loaded here" for dataset in rows.datasets[:2] if dataset.loaded}
    told = [(event, text) for event, text in (*beats, *_beats(holdout)) if event is not None]
    first = {event.site: text + _quote(event) for event, text in reversed(told)}
    for event, _ in sorted(told, key=lambda beat: beat[0].time):
        steps[event.site] = first[event.site]
    return list(steps.items())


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
    """The call that led into the helper where something happened."""
    # The walk enters a function that nothing calls at its definition.
    calls = (site for site in event.at.callers if type(site.node).__name__ != "FunctionDef")
    site = next(calls, None)
    return (Event(event.at._replace(site=site, time=event.time - 1)) if site else None), "called from here"
