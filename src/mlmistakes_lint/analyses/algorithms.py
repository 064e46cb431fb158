"""Tells the inside of a learning algorithm from an experiment.

An estimator's own `fit` parts its rows, scores them and fits other models as a means of learning: to grow a
tree, to weigh a residual, to stop early. None of that is a test, unless the method reports it as one.
"""

from collections.abc import Sequence

from mlmistakes_lint.analyses.reports import printings
from mlmistakes_lint.analyses.uses.nesting import class_of, function_of
from mlmistakes_lint.events.data import Named
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Fit, Score
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import child, kind, name_of
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.kinds import Data, Either
from mlmistakes_lint.values.moment import Caller, Event
from mlmistakes_lint.values.rows import Parting

_FITS = ("fit", "partial_fit", "fit_transform", "fit_predict", "fit_resample")


def doubt_of_an_experiment(flow: Flow, witnesses: Sequence[Event]) -> Basis:
    """The doubt about a finding whose splits and scores are all an algorithm's own."""
    fits = [each for each in witnesses if isinstance(each, Fit)]
    scores = [each for each in witnesses if isinstance(each, Score)]
    tests: list[Event] = [each for each in witnesses if isinstance(each, Parting | Named)]
    if fits or tests:
        tests += scores
    if not tests and any("network" not in fit.model.traits for fit in fits):
        tests += witnesses
    methods = [_fit_around(each) for each in tests]
    if not methods or methods[0] is None or not all(methods):
        return ()
    if any(_fit_around(call) for score in scores for call in printings(flow, score)):
        return ()
    return (Guess(methods[0], "this method tests a model, and does not only fit one", "low"),)


def _fit_around(event: Event) -> Site | None:
    """The name of the running method that fits an estimator of the project to a table."""
    callers = event.at.callers
    for call, inside in zip(callers, (*callers[1:], event.site), strict=False):
        given = call.arguments[:1] if isinstance(call, Caller) else ()
        if kind(call) == "FunctionDef" or any(isinstance(each, Data | Either) for each in given):
            function = function_of(inside)
            if function and kind(function) == "FunctionDef" and class_of(function):
                name = child(function, "name")
                if name_of(name) in _FITS:
                    return name
    return None
