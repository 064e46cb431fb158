"""The one gate between what rules report and what users see.

It drops what cannot happen on any one path and what tests do, weighs what is left by its weakest witness,
and makes one finding of each cause.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from mlmistakes_lint.analyses.basis import basis_of, doubt_of_a_path
from mlmistakes_lint.analyses.experiments import doubts_of_an_experiment
from mlmistakes_lint.analyses.traces import Step
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.findings import CONFIDENCES, LEVELS, Finding, Fix, Place, TraceStep
from mlmistakes_lint.heuristics.testing import is_test_code
from mlmistakes_lint.rule import Problem, Rule
from mlmistakes_lint.sources.edits import offer
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.confidence import Basis, confidence_of
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.paths import Guard, possible

_GUESSES_SHOWN = 3


@dataclass(slots=True)
class _Weighed:
    problem: Problem
    when: Guard
    """What its own place assumes."""
    basis: Basis
    merged: list[Site] = field(default_factory=list)


def findings_of(flow: Flow, rule: Rule, problems: Iterable[Problem]) -> list[Finding]:
    weighed = [each for problem in problems if (each := _weigh(flow, problem))]
    weighed.sort(key=lambda each: -CONFIDENCES.index(confidence_of(each.basis)))
    by_site: dict[Site, _Weighed] = {}
    by_cause: dict[Hashable, list[_Weighed]] = {}
    for each in weighed:
        problem = each.problem
        alike = by_cause.setdefault(problem.cause, []) if problem.cause is not None else []
        # The same mistake in two arms of a branch has to be mended in both.
        first = by_site.get(problem.site) or next(
            (one for one in alike if possible(one.when, each.when)), None
        )
        if first is None:
            first = by_site[problem.site] = each
        alike.append(first)
        first.merged += filter(None, (problem.site, problem.moved_from))
    return [_finding(rule, each) for each in by_site.values()]


def _weigh(flow: Flow, problem: Problem) -> _Weighed | None:
    steps = [step for step in problem.trace if isinstance(step, Step)]
    witnesses = [*problem.witnesses, *(event for step in steps for event in step.witnesses)]
    if not possible(*[event.at.when for event in witnesses]) or _is_in_a_test(problem.site, witnesses):
        return None
    guesses = (*problem.basis, *(guess for step in steps for guess in step.basis), *basis_of(witnesses))
    guesses += doubt_of_a_path(witnesses) + doubts_of_an_experiment(flow, problem.site, witnesses)
    own = (event.at.when for event in witnesses if event.site in (problem.site, problem.moved_from))
    return _Weighed(problem, next(own, ()), tuple(dict.fromkeys(guesses)))


def _is_in_a_test(site: Site, witnesses: Iterable[Event]) -> bool:
    return any(map(is_test_code, {site, *(caller for event in witnesses for caller in event.at.callers)}))


def _finding(rule: Rule, weighed: _Weighed) -> Finding:
    problem, site = weighed.problem, weighed.problem.site
    level, fix = problem.level or rule.level, problem.fix
    if level not in LEVELS:
        raise ValueError(f"the level must be one of {', '.join(LEVELS)}, not {level!r}")
    if not all(isinstance(text, str) for text in (problem.message, *(text for _, text in problem.trace))):
        raise TypeError("messages must be strings")
    if not isinstance(fix, Fix | None):
        raise TypeError("a fix must be a Fix")
    confidence = confidence_of(weighed.basis)
    if confidence != "high":
        level = "warning" if level == "error" else level
    weakest = sorted(weighed.basis, key=lambda guess: CONFIDENCES.index(guess.confidence))
    assumed = {guess.site: f"assumed: {guess.what}" for guess in weakest[:_GUESSES_SHOWN]}
    steps = tuple(TraceStep(place.location, text) for place, text in (*problem.trace, *assumed.items()))
    others = tuple(
        Place(other.location, other.tokens) for other in dict.fromkeys(weighed.merged) if other != site
    )
    fix = offer(site.block.source, fix) if fix and confidence == "high" else None
    return Finding(
        rule.name,
        rule.code,
        level,
        problem.message,
        site.location,
        steps,
        fix,
        site.tokens,
        confidence,
        others,
    )
