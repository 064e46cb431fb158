"""`fit-on-test`: apply the step that was fitted on the training rows."""

from typing import NamedTuple

from mlmistakes_lint.api import (
    Call,
    Data,
    Edit,
    Estimator,
    Fix,
    Flow,
    Holdout,
    Learned,
    Site,
    exposures,
    query,
    without_item,
)

from .record import WITHOUT_TRANSFORM, call_behind, fix_of, same_columns
from .syntax import (
    call_on,
    child,
    children,
    inwards,
    kind,
    line_before,
    method_of,
    mirrors,
    name_of,
    receiver_of,
    target_of,
)
from .variables import Program, line_of, program_of, rebound, variables_in

_FITS = ("fit", "fit_transform", "fit_on_texts", "adapt")
_APPLICATIONS = ("transform", "inverse_transform")


class _Fitting(NamedTuple):
    mark: Learned
    call: Call
    step: Estimator
    data: Data
    argument: Site


def reuse_fitted_step(flow: Flow, mark: Learned, holdout: Holdout) -> Fix | None:
    """Every pass through the line must call for the same repair."""
    known = _repairs(flow)
    if mark.site not in known:
        own = {each.mark: each.holdout for each in exposures(flow) if each.saw == "held-out rows alone"}
        passes = [each for each in flow.all(Learned) if each.site == mark.site]
        fixes = {_repair(flow, each, own.get(each, holdout)) for each in passes}
        known[mark.site] = fixes.pop() if len(fixes) == 1 else None
    return known[mark.site]


@query
def _repairs(flow: Flow) -> dict[Site, Fix | None]:
    return {}


def step_name(program: Program, mark: Learned) -> str:
    """A new variable for a step that has none."""
    wish = {"decomposition": mark.step.lower(), "declared": "step"}.get(mark.family, mark.family)
    return program.new_name(wish.replace("-", "_"), mark.site)


def _fitting(flow: Flow, mark: Learned) -> _Fitting | None:
    call = call_behind(flow, mark)
    if call is None or method_of(call.site) not in _FITS or not isinstance(call.receiver, Estimator):
        return None
    data, argument = call.arg(0, "X", "y"), call.arg_site(0, "X", "y")
    return (
        _Fitting(mark, call, call.receiver, data, argument) if isinstance(data, Data) and argument else None
    )


def _repair(flow: Flow, mark: Learned, holdout: Holdout) -> Fix | None:
    held = _fitting(flow, mark)
    twin = _twin(flow, held, holdout) if held and mark.step not in WITHOUT_TRANSFORM else None
    if held is None or twin is None or _is_refitted(flow, twin.mark, mark, mark.time):
        return None
    if twin.step is held.step:
        edits = _stop_fitting(program_of(flow), held.call.site, receiver_of(held.call.site).text)
    else:
        edits = _replace_step(flow, held, twin)
    return fix_of("Apply the step that was fitted on the training rows", edits)


def _twin(flow: Flow, held: _Fitting, holdout: Holdout) -> _Fitting | None:
    """The one earlier fit that did the same for the training rows."""
    mark, trained = held.mark, holdout.trained
    if trained is None:
        return None
    labels = holdout.fit.labels.columns.marks if holdout.fit and holdout.fit.labels else frozenset()
    features = trained.columns.marks
    alike, unlike = (features, labels) if mark in holdout.held.columns.marks else (labels, features)
    found: dict[Site, _Fitting] = {}
    for other in flow.all(Learned):
        earlier = other.time < mark.time and other.step == mark.step and other.site != mark.site
        if not (earlier and other.rows.disjoint(mark.rows) and other.rows.reaches(trained.rows)):
            continue
        twin = _fitting(flow, other)
        if twin is None or twin.step.name != held.step.name:
            continue
        used = other in alike or holdout.fit is None or (twin.step is held.step and other not in unlike)
        same = same_columns(twin.data.table, held.data.table)
        if used and (same or (same is None and mirrors(twin.argument, held.argument))):
            found[other.site] = twin
    twins = [each for each in found.values() if each.step is held.step] or list(found.values())
    if len(twins) != 1:
        return None
    first, second = twins[0].mark.at, mark.at
    always = set(first.when) <= set(second.when) and set(first.loops) <= set(second.loops)
    return twins[0] if always else None


def _is_refitted(flow: Flow, twin: Learned, mark: Learned, time: int) -> bool:
    """Whether the twin's object may have learned something else by then, this mark aside."""
    loops = set(mark.at.loops) - set(twin.at.loops)
    return any(
        other.estimator is twin.estimator
        and other.site != mark.site
        and (twin.time < other.time < time or not loops.isdisjoint(other.at.loops))
        for other in flow.all(Learned)
    )


def _stop_fitting(program: Program, call: Site, step: str) -> list[Edit | None]:
    """Make the call use `step` as it is."""
    receiver = receiver_of(call)
    if method_of(call) == "fit_transform":
        _, *labels = arguments = children(call, "args")
        if len(labels) > 1:
            return [None]
        renamed = [child(child(call, "func"), "attr").replace("transform")]
        moved = [receiver.replace(step)] if receiver.text != step else []
        return [*moved, *renamed, *(without_item(arguments, each) for each in labels)]
    target = target_of(call)
    if kind(call.parent) == "Expr" or (target and target.text == step):
        return [program.removal(call)]
    return [call.replace(step)]


def _replace_step(flow: Flow, held: _Fitting, twin: _Fitting) -> list[Edit | None]:
    """The held-out rows have a step of their own: use the twin's wherever that one is used."""
    program, call = program_of(flow), held.call.site
    receiver, variable = receiver_of(call), _variable(call)
    constructor = held.step.made.site if held.step.made else None
    if constructor is None or (variable != receiver and constructor != receiver):
        return [None]
    others, made = [], None
    if variable:
        definition = program.definition(receiver) if variable == receiver else call.statement
        if not name_of(variable) or definition != constructor.statement:
            return [None]
        others = [use for use in program.later_uses(variable.text, constructor) if use != receiver]
        made = definition if variable != receiver or target_of(constructor) else None

    kept = _variable(twin.call.site)
    name = kept.text if kept else step_name(program, twin.mark)
    for site in (call, *others):
        passed = program.between(twin.call.site, site)
        passed = passed and [line for line in passed if not made or line != line_of(made)]
        if passed is None or (kept and rebound(variables_in(kept), passed)):
            return [None]
    for use in others:
        applied = call_on(use)
        times = [each.time for each in flow.calls(".transform", ".inverse_transform") if each.site == applied]
        if method_of(applied) not in _APPLICATIONS or not times:
            return [None]
        if _is_refitted(flow, twin.mark, held.mark, max(times)):
            return [None]

    edits: list[Edit | None] = [use.replace(name) for use in others if use.text != name]
    if not kept:
        anonymous = receiver_of(twin.call.site)
        edits += [line_before(anonymous, f"{name} = {anonymous.text}"), anonymous.replace(name)]
    if made:
        edits.append(program.removal(made))
    return edits if made == call.statement else edits + _stop_fitting(program, call, name)


def _variable(call: Site) -> Site | None:
    """What holds the step after this fit; None if nothing does."""
    receiver = receiver_of(call)
    if all(kind(each) != "Call" for each in inwards(receiver)):
        return receiver
    return target_of(call) if method_of(call) == "fit" else None
