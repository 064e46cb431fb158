"""Which rows each fitted step and each statistic saw, next to the rows that are held out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mlmistakes_lint.flow.columns import NO_MARKS, Marks
from mlmistakes_lint.flow.events import Applied, Named, Saved, Score
from mlmistakes_lint.flow.holdouts import Holdout, holdouts
from mlmistakes_lint.flow.marks import Adjusted, Learned, Statistic
from mlmistakes_lint.flow.moment import Event
from mlmistakes_lint.flow.record import Flow, query
from mlmistakes_lint.flow.rows import Part, Rows
from mlmistakes_lint.flow.values import Data, marks_in

Saw = Literal["held-out rows alone", "both sides", "all folds"]
_PRECEDENCE: tuple[Saw, ...] = ("held-out rows alone", "both sides", "all folds")


@dataclass(frozen=True, slots=True)
class Exposure:
    mark: Learned | Adjusted | Statistic
    saw: Saw
    holdout: Holdout


def seen_by(mark: Learned | Adjusted | Statistic) -> Rows:
    return mark.statistic.rows if isinstance(mark, Adjusted) else mark.rows


@query
def exposures(flow: Flow) -> list[Exposure]:
    """Each mark that reached a model and had seen held-out rows, once, under its most specific case."""
    found: dict[Event, Exposure] = {}
    for holdout in holdouts(flow):
        if holdout.only_watched and _has_test_set(flow, holdout):
            continue
        for exposure in _exposures(flow, holdout):
            old = found.get(exposure.mark)
            if old is None or _rank(exposure) < _rank(old):
                found[exposure.mark] = exposure
    return sorted(found.values(), key=lambda exposure: exposure.mark.time)


def _rank(exposure: Exposure) -> tuple[int, bool]:
    return _PRECEDENCE.index(exposure.saw), not exposure.holdout.scores


def _has_test_set(flow: Flow, watched: Holdout) -> bool:
    """The fit is scored on other rows too, or was handed rows that are called training rows."""
    handed = any(d.kind == "opaque" and d.role == "train" for d in watched.held.rows.datasets)
    return handed or any(
        score.by == "code" for other in holdouts(flow) if other.fit is watched.fit for score in other.scores
    )


def _exposures(flow: Flow, holdout: Holdout) -> Iterator[Exposure]:
    held, trained = _with_labels(holdout)
    on_held = _marks_on_held(flow, holdout)
    on_trained = holdout.trained.columns.marks if holdout.trained else NO_MARKS
    labels = holdout.fit.labels if holdout.fit else None
    if labels:
        on_trained |= {mark for mark in labels.columns.marks if isinstance(mark, Learned)}
    for mark in on_held | on_trained:
        if not isinstance(mark, Learned | Adjusted | Statistic) or not mark.can_meet(holdout.event):
            continue
        rows = seen_by(mark)
        if not rows.reaches(held):
            continue
        if rows.disjoint(trained) if trained else held.covers(rows):
            if (
                mark in on_held
                and (trained or holdout.prediction)
                and set(rows.datasets) <= set(held.datasets)
            ):
                yield Exposure(mark, "held-out rows alone", holdout)
        elif (rows.reaches(trained) and mark in on_trained) or (not trained and holdout.cut):
            yield Exposure(mark, "all folds" if holdout.is_fold else "both sides", holdout)


def _with_labels(holdout: Holdout) -> tuple[Rows, Rows]:
    """Labels that were loaded apart from the features are parted by the same cuts."""
    held, trained = holdout.held.rows, holdout.trained.rows if holdout.trained else Rows()
    labels, cut = holdout.fit.labels if holdout.fit else None, holdout.cut
    truths = [
        score.truth.rows for score in holdout.scores if score.truth and score.truth.rows.disjoint(trained)
    ]
    if labels and labels.rows and not labels.rows.related(trained):
        truths = [rows for rows in truths if rows.disjoint(labels.rows)]
        if cut and any(each.key == cut.key for each in labels.rows.cuts):
            parts = (
                Part(p.dataset, tuple(cut if c.key == cut.key else c for c in p.cuts)) for p in labels.rows
            )
            truths.append(Rows(parts))
        trained = Rows(trained + labels.rows)
    return Rows(dict.fromkeys(part for rows in (held, *truths) for part in rows)), trained


def _marks_on_held(flow: Flow, holdout: Holdout) -> Marks:
    marks = holdout.held.columns.marks
    for score in holdout.scores:
        if score.truth:
            marks |= {mark for mark in score.truth.columns.marks if isinstance(mark, Learned)}
    if holdout.fit is None and holdout.prediction is None:
        # No model shows what is used, so whatever was done to these rows counts.
        kept = marks_in(
            *[Data(each.table) for each in flow.all(Named)], *[each.value for each in flow.all(Saved)]
        )
        for each in flow.all(Applied):
            in_passing = len(each.at.callers) > len(holdout.event.at.callers) and each.mark not in kept
            if holdout.held.rows.covers(each.table.rows) and not in_passing:
                marks |= {each.mark}
        marks = marks.difference(
            *[each.predicted.columns.marks for each in flow.all(Score) if each.predicted]
        )
    return marks
