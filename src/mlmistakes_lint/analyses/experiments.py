"""Whether code that parts, prepares and scores rows is an experiment, or the inside of an algorithm.

A library does all that as a means: to grow a tree, to weigh a residual, to stop early, to explain or attack
a model. Nothing there is a test, so a mistake in testing is doubted as far as the code looks like that.
"""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from mlmistakes_lint.analyses.estimator_fits import can_predict, enclosing_fit
from mlmistakes_lint.analyses.reports import printings
from mlmistakes_lint.analyses.traces import in_own_file
from mlmistakes_lint.analyses.uses.nesting import class_of, function_of
from mlmistakes_lint.analyses.uses.results import has_unknown_caller
from mlmistakes_lint.events.data import Applied, Named
from mlmistakes_lint.events.inputs import Augmented
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Choice, Fit, Learned, Score
from mlmistakes_lint.events.networks import Backward
from mlmistakes_lint.events.training import Stepped
from mlmistakes_lint.heuristics.programs import GALLERIES, imports_any, is_a_showing
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import callee_name, child, inwards, kind, method_of, name_of
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.kinds import Data, Either
from mlmistakes_lint.values.marks import Adjusted, Reordered, Resampled, Windowed
from mlmistakes_lint.values.moment import Caller, Event
from mlmistakes_lint.values.rows import Parting

_FITS = ("fit", "partial_fit", "fit_transform", "fit_predict", "fit_resample")
_PREPARATIONS = (Learned, Applied, Adjusted, Resampled, Reordered, Windowed, Augmented)


def doubts_of_an_experiment(flow: Flow, site: Site, witnesses: Sequence[Event]) -> Basis:
    """What is guessed in taking these events for parts of one, by a finding at this place."""
    tests = _tests(witnesses)
    if not tests or _is_set_up_by_the_entry(flow, witnesses):
        return ()
    places = [site, *(each.site for each in witnesses if isinstance(each, (Parting, Named, *_PREPARATIONS)))]
    places += (each.site for each in witnesses if isinstance(each, Fit) and _is_no_predictors(each))
    return (
        *_within_a_fit(flow, tests),
        *_never_stepped(flow, witnesses),
        *_in_a_library(flow, places, tests[0]),
    )


def _is_no_predictors(fit: Fit) -> bool:
    """It is part of the `fit` of an object that does not predict, such as a measure of importance."""
    call = enclosing_fit(fit)
    return call is not None and not can_predict(call) and "network" not in fit.model.traits


def _tests(witnesses: Sequence[Event]) -> list[Event]:
    """Those that make a test of the rows; none for the misuse of a metric, a frame or a network."""
    fits = [each for each in witnesses if isinstance(each, Fit)]
    tests: list[Event] = [each for each in witnesses if isinstance(each, Parting | Named | Choice)]
    if fits or tests:
        tests += [each for each in witnesses if isinstance(each, Score)]
    prepares = any(isinstance(each, _PREPARATIONS) for each in witnesses)
    of_tables = prepares or any("network" not in fit.model.traits for fit in fits)
    return tests or (list(witnesses) if of_tables else [])


def _is_set_up_by_the_entry(flow: Flow, witnesses: Sequence[Event]) -> bool:
    """It has a step fitted on a whole data set, and then has that properly split and scored."""
    steps = (each for each in witnesses if isinstance(each, Learned) and not each.rows.cuts)
    whole = [each for each in steps if all(dataset.loaded for dataset in each.rows.datasets)]
    splits = [each for each in witnesses if isinstance(each, Parting) and each.method == "holdout"]

    def start(event: Event) -> Site:
        return _fit_around(event) or in_own_file(flow, event)

    apart = (
        start(step) != start(split) and in_own_file(flow, step) != in_own_file(flow, split)
        for step, split in product(whole, splits)
    )
    return any(apart) and any(isinstance(each, Score) for each in witnesses)


def _within_a_fit(flow: Flow, tests: Sequence[Event]) -> Basis:
    """They are all an estimator's own, and it reports none of the scores."""
    methods = [_fit_around(each) for each in tests]
    if methods[0] is None or not all(methods):
        return ()
    scores = (each for each in tests if isinstance(each, Score))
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


def _never_stepped(flow: Flow, witnesses: Sequence[Event]) -> Basis:
    """Gradients that no optimiser follows are for a saliency map or an adversarial example."""
    fits = {each.at for each in witnesses if isinstance(each, Fit) and each.is_step}
    for backward in flow.all(Backward) if fits else ():
        models = {each.model for each in backward.predictions if each.at in fits}
        if models and callee_name(backward.site) in ("backward", "grad"):
            # What is stepped and has no gradients of its own may be this network, under a wrapper.
            others = {each.model for one in flow.all(Backward) for each in one.predictions} - models
            of_others = {each.site for each in flow.all(Stepped) if not others.isdisjoint(each.modules)}
            # One statement may step each of several networks, of which a setting picks one.
            of_others -= {each.site for each in flow.all(Stepped) if not models.isdisjoint(each.modules)}
            steps = [each.site for each in flow.calls(".step") if each.time > backward.time]
            # The `step` of a user's own wrapper is no library's call, and may not have been followed.
            loops = (inner for loop in backward.at.loops[-1:] for inner in inwards(loop.site))
            steps += (each for each in loops if method_of(each) == "step")
            if of_others.issuperset(steps):
                return (Guess(backward.site, "these gradients change the weights", "low"),)
    return ()


def _in_a_library(flow: Flow, places: Sequence[Site], event: Event) -> Basis:
    """Some are in a package that the project shows how to use, and no experiment's script leads there."""
    project: Project = flow.answers[Project]
    entry = flow.source.path
    uncalled = has_unknown_caller(event)
    shows = flow.source.is_notebook or is_a_showing(_folders(project, entry))
    for place in places:
        is_used = shows and place.path != entry
        if ((uncalled or is_used) and _is_shown(project, place.path)) or (
            is_used and project.is_shared(place.path)
        ):
            return (Guess(place, "this part of the library serves to test a model", "low"),)
    return ()


def _is_shown(project: Project, module: Path) -> bool:
    folders = _folders(project, module)
    if not folders or is_a_showing(folders):
        return False
    uses = imports_any(folders[:2])
    examples = (path for name in GALLERIES for path in project.matching(project.root / name, uses))
    return any(path.name != "conf.py" for path in examples)


def _folders(project: Project, path: Path) -> Sequence[str]:
    return path.relative_to(project.root).parts[:-1] if path.is_relative_to(project.root) else ()
