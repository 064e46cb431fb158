"""Which rows each fitted step and each statistic saw, next to the rows that are held out."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from mlmistakes_lint.analyses.harmless import carries_nothing_over, seen_by
from mlmistakes_lint.analyses.holdouts import Holdout, holdouts
from mlmistakes_lint.analyses.separation import (
    is_taken_from,
    is_test_side,
    looks_held_out,
    seem_apart,
    separation,
)
from mlmistakes_lint.events.data import Applied, Named, Saved
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Estimator, Learned, Score
from mlmistakes_lint.findings import CONFIDENCES
from mlmistakes_lint.sources.syntax import method_of
from mlmistakes_lint.values.columns import NO_MARKS, Marks
from mlmistakes_lint.values.confidence import Basis, confidence_of
from mlmistakes_lint.values.kinds import Data, marks_in
from mlmistakes_lint.values.marks import Adjusted, Statistic
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import NO_ROWS, Cut, Part, Rows
from mlmistakes_lint.values.table import Table, of_type

Saw = Literal["held-out rows alone", "both sides", "all folds"]
_PRECEDENCE: tuple[Saw, ...] = ("held-out rows alone", "both sides", "all folds")


@dataclass(frozen=True, slots=True)
class Exposure:
    mark: Learned | Adjusted | Statistic
    saw: Saw
    holdout: Holdout


@query
def exposures(flow: Flow) -> list[Exposure]:
    """Each mark that reached a model and had seen held-out rows, once, under its most specific case."""
    found: dict[Event, Exposure] = {}
    for holdout in holdouts(flow):
        if (holdout.only_watched and _has_test_set(flow, holdout)) or _is_a_class_of_training_rows(holdout):
            continue
        for exposure in _exposures(flow, holdout):
            if _is_within_a_fit(holdout, exposure.mark) or _only_steers_training(exposure):
                continue
            old = found.get(exposure.mark)
            if old is None or _rank(exposure) < _rank(old):
                found[exposure.mark] = exposure
    return sorted(_without_stray_passes(found.values()), key=lambda exposure: exposure.mark.time)


def _without_stray_passes(found: Collection[Exposure]) -> Iterator[Exposure]:
    """A loop over many tables may pair one's step with another's holdout, so its passes must agree."""
    too_early = {
        (each.mark.site, each.mark.at.callers)
        for each in found
        if each.saw == "both sides" and isinstance(each.mark, Learned)
    }
    for each in found:
        at = each.mark.at
        if each.saw != "held-out rows alone" or not at.loops or (at.site, at.callers) not in too_early:
            yield each


def _rank(exposure: Exposure) -> tuple[int, int, bool]:
    holdout = exposure.holdout
    doubt = -CONFIDENCES.index(confidence_of(holdout.basis + holdout.event.at.basis))
    return doubt, _PRECEDENCE.index(exposure.saw), not holdout.scores


def _has_test_set(flow: Flow, watched: Holdout) -> bool:
    """The fit is scored on other rows too, or was handed rows that are called training rows."""
    handed = any(d.kind == "opaque" and d.role == "train" for d in watched.held.rows.datasets)
    return handed or any(
        score.by == "code" for other in holdouts(flow) if other.fit is watched.fit for score in other.scores
    )


def _is_within_a_fit(holdout: Holdout, mark: Event) -> bool:
    """A model's own `fit` parts the training side that it was given, as to calibrate."""
    cut = holdout.cut
    if cut is None or not _is_of_a_training_side(holdout):
        return False
    around = set(cut.split.at.callers).difference(mark.at.callers)
    return any(method_of(call) == "fit" for call in around)


def _only_steers_training(exposure: Exposure) -> bool:
    """It saw the training set alone, of which a part is then scored after each epoch, as to stop early."""
    holdout, seen = exposure.holdout, seen_by(exposure.mark)
    fit, cut = holdout.fit, holdout.cut
    if exposure.saw != "both sides" or not (fit and cut) or "network" not in fit.model.traits:
        return False
    epochs = set(fit.at.loops).intersection(holdout.event.at.loops).difference(cut.split.at.loops)
    return bool(epochs) and any(each.deliberate and not is_test_side(each) for each in seen.cuts)


def _is_of_a_training_side(holdout: Holdout) -> bool:
    return any(each.split.method == "holdout" and each.side == 0 for each in holdout.held.rows.cuts)


def _is_a_class_of_training_rows(holdout: Holdout) -> bool:
    """Rows that a filter picks from the training side of a split, and that nothing scores, test nothing."""
    cut = holdout.cut
    return _is_of_a_training_side(holdout) and cut is not None and cut.incidental and not holdout.scores


def _exposures(flow: Flow, holdout: Holdout) -> Iterator[Exposure]:
    held, trained = _with_labels(holdout)
    on_held, on_trained = _marks_on_held(flow, holdout), _marks_on_trained(flow, holdout)
    if _are_of_two_cases(on_held, on_trained):
        return

    @cache
    def standing(rows: Rows) -> tuple[Basis | None, bool] | None:
        """If they reach the held rows: why they are apart from the training rows, and if they reach those."""
        if not rows.reaches(held) or _may_be_left_to_train(rows, holdout):
            return None
        apart = separation(rows, trained) if trained else () if held.covers(rows) else None
        return apart, rows.reaches(trained)

    for mark in on_held | on_trained:
        if not isinstance(mark, Learned | Adjusted | Statistic) or not mark.can_meet(holdout.event):
            continue
        rows = seen_by(mark)
        if not (stands := standing(rows)) or carries_nothing_over(flow, mark, holdout):
            continue
        apart, reaches_training = stands
        if apart is not None:
            reaches_a_model = mark in on_held and (trained or holdout.prediction)
            if reaches_a_model and _is_only_of(rows, held) and _prepares_a_test_set(flow, mark, holdout):
                yield Exposure(mark, "held-out rows alone", replace(holdout, basis=holdout.basis + apart))
        elif (reaches_training and mark in on_trained) or (not trained and _is_tested(holdout)):
            yield Exposure(mark, "all folds" if holdout.is_fold else "both sides", holdout)


def _may_be_left_to_train(seen: Rows, holdout: Holdout) -> bool:
    """Folds that the code lays out itself over several joined tables may hold out only the others."""
    split, held = holdout.split, holdout.held.rows
    is_laid_out = split is not None and split.method == "fold" and split.respects == "unknown"
    return is_laid_out and len(held) > 1 and not all(is_taken_from(Rows((part,)), seen) for part in held)


def _are_of_two_cases(on_held: Marks, on_trained: Marks) -> bool:
    """One call, walked for two things that its argument may be, prepared each; no run has both."""
    return any(
        (mine.site, mine.at.callers) == (theirs.site, theirs.at.callers)
        and set(mine.at.when).symmetric_difference(theirs.at.when)
        and not mine.at.loops
        for mine in of_type(on_held - on_trained, Learned)
        for theirs in of_type(on_trained - on_held, Learned)
    )


def _prepares_a_test_set(flow: Flow, mark: Learned | Adjusted | Statistic, holdout: Holdout) -> bool:
    """The rows that it saw alone are there to test a model, and it is there to prepare them."""
    if not _is_the_test_side(holdout) or not _stands_against_training(mark, holdout):
        return False
    if not isinstance(mark, Learned):
        return not _is_part_of_a_formula(flow, mark, holdout)
    if mark.family == "encoder" and holdout.trained and not (holdout.fit or holdout.prediction):
        # Its codes can only disagree with those that the training rows were given.
        rows = holdout.trained.rows
        return any(each.family == "encoder" and each.rows.reaches(rows) for each in flow.all(Learned))
    for_a_picture = not holdout.prediction and mark.family in ("decomposition", "clusterer")
    return not for_a_picture and not _is_made_to_keep(flow, mark, holdout)


def _is_part_of_a_formula(flow: Flow, mark: Adjusted | Statistic, holdout: Holdout) -> bool:
    """No model is seen to get the scaled rows, and no other rows are prepared to match them."""
    trained = holdout.trained
    if not (isinstance(mark, Adjusted) and mark.how == "scales" and trained):
        return False
    others = (each.table.rows for each in flow.all(Applied))
    prepared = (rows.reaches(trained.rows) or not rows.related(holdout.held.rows) for rows in others)
    return not (holdout.fit or holdout.prediction or any(prepared))


def _is_the_test_side(holdout: Holdout) -> bool:
    """A model of the test rows that predicts on the training rows does not make those a test set."""
    if cut := holdout.cut:
        return cut.split.method != "holdout" or cut.side != 0
    return any(dataset.role != "train" for dataset in holdout.held.rows.datasets)


def _is_made_to_keep(flow: Flow, mark: Learned, holdout: Holdout) -> bool:
    """A step for a model from elsewhere, saved or applied to other rows, is fitted on its training rows."""
    if holdout.trained or looks_held_out(holdout.held.rows) or mark.estimator is None:
        return False
    saved = any(isinstance(each.value, Estimator) and each.value.learned is mark for each in flow.all(Saved))
    return saved or any(each.mark is mark and each.table.rows != mark.rows for each in flow.all(Applied))


def _is_only_of(seen: Rows, held: Rows) -> bool:
    """It did not also see another dataset, or the whole of one from which the held-out rows were cut."""
    whole = any(not part.deliberate_cuts and part.dataset.role != "test" for part in seen)
    return set(seen.datasets) <= set(held.datasets) and not (whole and any(map(is_test_side, held.cuts)))


def _stands_against_training(mark: Event, holdout: Holdout) -> bool:
    """Unknown rows beside a known fit are held out only if the training rows were prepared too."""
    if (
        holdout.cut
        or not holdout.trained
        or not holdout.held.made_of("opaque")
        or looks_held_out(holdout.held.rows)
    ):
        return True
    return bool(holdout.trained.marks(type(mark)))


def _with_labels(holdout: Holdout) -> tuple[Rows, Rows]:
    """The held-out rows and the training rows, each with those of labels that were loaded apart."""
    trained = holdout.trained.rows if holdout.trained else NO_ROWS
    labels = holdout.fit.labels.rows if holdout.fit and holdout.fit.labels else NO_ROWS
    truths = [score.truth.rows for score in holdout.scores if score.truth]
    held_labels = [rows for rows in truths if seem_apart(rows, trained)]
    if labels and not labels.reaches(trained):
        held_labels = [rows for rows in held_labels if seem_apart(rows, labels)]
        cut = holdout.cut
        if cut and any(each.key == cut.key for each in labels.cuts):
            held_labels.append(_on_side(labels, cut))
        trained = Rows(trained + labels)
    held = Rows(dict.fromkeys(part for rows in (holdout.held.rows, *held_labels) for part in rows))
    return held, trained


def _on_side(rows: Rows, side: Cut) -> Rows:
    """The rows that these would be, had they taken this side of its split."""
    return Rows(
        Part(dataset, tuple(side if cut.key == side.key else cut for cut in cuts)) for dataset, cuts in rows
    )


def _fitted_steps(labels: Table | None) -> Marks:
    """Of the marks on labels, only fitted steps count."""
    marks = labels.columns.marks if labels else NO_MARKS
    return frozenset(mark for mark in marks if isinstance(mark, Learned))


def _marks_on_trained(flow: Flow, holdout: Holdout) -> Marks:
    if holdout.trained is None:
        return NO_MARKS
    marks = holdout.trained.columns.marks
    if holdout.fit:
        return marks | _fitted_steps(holdout.fit.labels)
    return marks | (_kept(flow) & frozenset(_applied_to(flow, holdout.trained.rows, holdout)))


def _marks_on_held(flow: Flow, holdout: Holdout) -> Marks:
    marks = holdout.held.columns.marks.union(*[_fitted_steps(score.truth) for score in holdout.scores])
    if holdout.fit or holdout.prediction:
        return marks
    # No model shows what is used, so whatever was done to these rows counts, unless it was to predictions.
    return marks.union(_applied_to(flow, holdout.held.rows, holdout)) - _on_predictions(flow)


@query
def _on_predictions(flow: Flow) -> Marks:
    predicted = (score.predicted for score in flow.all(Score) if score.predicted)
    return NO_MARKS.union(*map(_since_unknown_code, predicted))


def _since_unknown_code(predicted: Table) -> Marks:
    """What shaped the rows before they went through an unknown model was done to its features."""
    last = max((cut.split.time for cut in predicted.rows.cuts if cut.split.method == "derived"), default=0)
    return frozenset(mark for mark in predicted.columns.marks if mark.time > last)


def _applied_to(flow: Flow, rows: Rows, holdout: Holdout) -> Iterator[Event]:
    """Arithmetic and counts, which may be part of a formula or of sampling weights, and a helper's work
    count only if the result is kept."""
    cut = holdout.cut
    for applied in flow.all(Applied):
        mark = applied.mark
        if cut and cut.incidental and all(each.key != cut.key for each in applied.table.rows.cuts):
            continue  # The filter that makes this holdout never reached that table.
        in_a_helper = len(applied.at.callers) > len(holdout.event.at.callers)
        computes = isinstance(mark, Adjusted) and (mark.how == "scales" or mark.statistic.name == "counts")
        in_passing = in_a_helper or computes
        if rows.covers(applied.table.rows) and (not in_passing or mark in _kept(flow)):
            yield mark


@query
def _kept(flow: Flow) -> Marks:
    """The marks on data that is saved, or named as a training or a test set."""
    named = [Data(each.table) for each in flow.all(Named)]
    return marks_in(*named, *[each.value for each in flow.all(Saved)])


def _is_tested(holdout: Holdout) -> bool:
    """The last rows that a model from elsewhere gets, with no score, are the input of a forecast."""
    return holdout.split is not None and (holdout.split.method != "slice" or bool(holdout.scores))


def step_of(flow: Flow, mark: Adjusted) -> Hashable:
    """Equal for statistics that change rows in one statement, or scale the same values in turn."""
    scaled = _scaled_by(flow).get(mark)
    everywhere = [column.marks for column in scaled.columns.each()] if scaled else []
    earlier = (
        each
        for each in of_type(frozenset.intersection(*everywhere) if everywhere else (), Adjusted)
        if each.how in ("scales", "shifts") and each.statistic.rows == mark.statistic.rows
    )
    first = next(earlier, mark)
    return first.site.statement, first.at.callers


@query
def _scaled_by(flow: Flow) -> dict[Event, Table]:
    applied = flow.all(Applied)
    return {
        each.mark: each.table
        for each in applied
        if isinstance(each.mark, Adjusted) and each.mark.how == "scales"
    }
