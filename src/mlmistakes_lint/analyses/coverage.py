"""The places that train a model, and whether it is known how the rows that judge each relate to its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from mlmistakes_lint.analyses.estimator_fits import (
    can_predict,
    enclosing_fit,
    fits_a_step,
    is_walked_alone,
    is_within_a_model,
)
from mlmistakes_lint.analyses.holdouts import all_fits, scores_of
from mlmistakes_lint.analyses.presented import why_called_test
from mlmistakes_lint.analyses.reports import printings
from mlmistakes_lint.analyses.trail_ends import End, end_among_many, end_between, end_of_model
from mlmistakes_lint.analyses.unjudged import is_only_inspected
from mlmistakes_lint.analyses.unknown_models import unknown_model, unknown_trainings
from mlmistakes_lint.events.calls import Unfollowed
from mlmistakes_lint.events.data import Applied
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Estimator, Fit, Learned, Prediction
from mlmistakes_lint.events.networks import Backward
from mlmistakes_lint.heuristics.testing import is_test_code
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.moment import Caller, Event
from mlmistakes_lint.values.table import Table


@dataclass(frozen=True, slots=True)
class Training:
    """A place that trains a model, however often the walk came by."""

    site: Site
    end: End | None
    """Where its trail ends; None if it is traced."""
    is_judged: bool = True
    """False if this walk saw nothing judge it, which that of another file yet may."""
    fit: Fit | None = None
    judges: Sequence[Prediction] = ()

    @property
    def rank(self) -> tuple[bool, bool]:
        """Of several at one place, the lowest speaks for it."""
        return not self.is_judged, self.end is None


@query
def trainings(flow: Flow) -> list[Training]:
    """Outside test code. A place is traced if every model from it that is judged is."""
    by_site: dict[Site, list[Training]] = {}
    within: dict[Caller, list[Training]] = {}
    unknown = ((event, Training(event.site, end)) for event, end in unknown_trainings(flow))
    for event, training in (*_fits(flow), *unknown):
        if not any(map(is_test_code, (event.site, *event.at.callers))):
            call = enclosing_fit(event)
            (within.setdefault(call, []) if call else by_site.setdefault(training.site, [])).append(training)
    for call, inner in within.items():
        if is_walked_alone(call) or fits_a_step(call):
            if own := [each for each in inner if _has_rows_of_its_own(flow, each, call)]:
                by_site.setdefault(own[0].site, []).extend(replace(each, site=own[0].site) for each in own)
        elif not any(each.is_judged for each in by_site.get(call, ())):
            if call in by_site:  # It is a model itself, so only what judges the ones within adds anything.
                inner = [each for each in inner if each.judges]
            for each in inner if can_predict(call) else filterfalse(_may_be_a_step, inner):
                by_site.setdefault(call, []).append(replace(each, site=call))
    places = (min(each, key=lambda one: one.rank) for each in by_site.values())
    return [each for each in places if each.is_judged or not (each.fit and is_only_inspected(flow, each.fit))]


def _may_be_a_step(training: Training) -> bool:
    """Something unknown is fitted without labels, and is not seen to predict."""
    fit = training.fit
    return fit is not None and fit.model.role == "unknown" and fit.labels is None and not training.judges


def _has_rows_of_its_own(flow: Flow, training: Training, call: Caller) -> bool:
    """Whether a `fit` method does more than learn from what it is handed, which counts where it is called."""
    if training.fit is None:
        return True
    rows = training.fit.features.rows
    if any(not each.features.rows.reaches(rows) for each in training.judges):
        return True
    own = {each.site for each in rows.datasets if not (each.is_a_parameter or each.lost)}
    return is_walked_alone(call) and bool(own.difference(each.site for each in flow.all(Unfollowed)))


def _fits(flow: Flow) -> Iterator[tuple[Event, Training]]:
    for fit in all_fits(flow):
        if _trains_a_model(flow, fit):
            # All the passes that lead to one loss are one training.
            step = _gradients(flow).get((fit.model, fit.time), fit)
            judged = _judged_by(flow, fit)
            if any(guess.site == fit.site for guess in fit.at.basis) and fit.model.made is None:
                yield step, Training(step.site, unknown_model(flow, fit), fit=fit, judges=judged)
            elif judged:
                ends = (_end_of_rows(flow, one.fit, one.features) for one in judged if one.fit)
                end = next(filter(None, ends), None) or _end_without_a_score(flow, fit, judged)
                yield step, Training(step.site, end, fit=fit, judges=judged)
            else:
                yield step, Training(step.site, end_of_model(flow, fit), is_judged=False, fit=fit)


def _end_of_rows(flow: Flow, fit: Fit, judged: Table) -> End | None:
    end = end_between(flow, _as_handed_over(fit.features), _as_handed_over(judged))
    return end or end_among_many(fit, judged)


def _end_without_a_score(flow: Flow, fit: Fit, judged: Sequence[Prediction]) -> End | None:
    """A fit on what is called the test set is a mistake if those rows are scored, which may happen unseen."""
    rows = fit.features.rows
    if _scored(flow, judged) or any(each.features.rows != rows for each in judged):
        return None
    if fit.labels is None or why_called_test(flow, rows, fit) is None:
        return None
    reason = "it is trained on test rows, and no score is seen of what `{}` predicts for them"
    return End(judged[0].site, reason, "if they are scored, fit on the training rows")


def _as_handed_over(table: Table) -> Table:
    """Without the filters by which one of the project's own models deals its rows out to those within it."""
    inner = (cut for cut in table.rows.cuts if cut.split.method == "filter" and is_within_a_model(cut.split))
    return table._replace(rows=table.rows.without(inner))


@query
def _gradients(flow: Flow) -> dict[tuple[Estimator, int], Backward]:
    """The first that were taken of each pass of a network, by the network and the time of the pass."""
    steps = reversed(flow.all(Backward))
    return {(each.model, each.time): step for step in steps for each in step.predictions}


def _trains_a_model(flow: Flow, fit: Fit) -> bool:
    """Unlike a step that transforms, or a clustering that nothing scores."""
    if fit.model.task == "unsupervised":
        return bool(_scored(flow, _predictions(flow).get(fit, ())))
    return fit in _predictions(flow) or fit.model.root not in _steps(flow)


def _judged_by(flow: Flow, fit: Fit) -> Sequence[Prediction]:
    """Its scored predictions. A fit on all rows is judged by the earlier scores of its model, or by later
    folds."""
    own = _outside_the_fit(flow, fit, _predictions(flow).get(fit, []))
    if scored := _scored(flow, own):
        return scored
    others = (
        each
        for other in _fits_by_model(flow).get(fit.model.root, ())
        if other is not fit and fit.features.rows.covers(other.features.rows)
        for each in _scored(flow, _predictions(flow).get(other, ()))
        if other.time < fit.time or (not own and scores_of(flow)[each][0].by == "folds")
    )
    return _outside_the_fit(flow, fit, list(others)) or own


def _outside_the_fit(flow: Flow, fit: Fit, predictions: list[Prediction]) -> list[Prediction]:
    """What the project's own `fit` method predicts on its way, as for residuals, is a part of the training.
    It judges the model only if its score is printed, or if nothing else does."""
    methods = [each for each in fit.at.callers if isinstance(each, Caller) and each.members]
    running = next((each for each in methods if each.name == "fit"), None)
    outside = [
        each
        for each in predictions
        if not any(call is running for call in each.at.callers)
        or any(printings(flow, score) for score in scores_of(flow).get(each, ()))
    ]
    return outside or predictions


def _scored(flow: Flow, predictions: Iterable[Prediction]) -> list[Prediction]:
    return [each for each in predictions if each in scores_of(flow)]


@query
def _predictions(flow: Flow) -> dict[Fit, list[Prediction]]:
    found: dict[Fit, list[Prediction]] = {}
    for prediction in flow.all(Prediction):
        if prediction.fit and not prediction.trains and prediction.fit.can_meet(prediction):
            found.setdefault(prediction.fit, []).append(prediction)
    return found


@query
def _fits_by_model(flow: Flow) -> dict[Estimator, list[Fit]]:
    found: dict[Estimator, list[Fit]] = {}
    for fit in flow.all(Fit):
        found.setdefault(fit.model.root, []).append(fit)
    return found


@query
def _steps(flow: Flow) -> set[Estimator]:
    marks = (each.mark for each in flow.all(Applied))
    return {mark.estimator.root for mark in marks if isinstance(mark, Learned) and mark.estimator}
