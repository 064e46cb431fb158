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
    Uses,
    call_behind,
    contents,
    exposures,
    query,
    uses_of,
    without_item,
)
from mlmistakes_lint.sources.syntax import (
    call_on,
    child,
    children,
    inwards,
    is_target,
    keyword_of,
    kind,
    line_before,
    method_of,
    mirrors,
    name_of,
    receiver_of,
    target_of,
    tokens,
    variables_in,
)

from .offering import fix_of, only, parting_of, present, removal, repair, require, same_columns

WITHOUT_TRANSFORM = frozenset("TSNE MDS SpectralEmbedding".split())
"""These place only the rows that they are fitted on."""
_FITS = ("fit", "fit_transform", "fit_on_texts", "adapt")
_APPLICATIONS = ("transform", "inverse_transform")


class _Fitting(NamedTuple):
    mark: Learned
    call: Call
    step: Estimator
    data: Data
    argument: Site


def reuse_fitted_step(flow: Flow, mark: Learned) -> Fix | None:
    known = _repairs(flow)
    if mark.site not in known:
        known[mark.site] = _repair_of_all_passes(flow, mark.site)
    return known[mark.site]


@query
def _repairs(flow: Flow) -> dict[Site, Fix | None]:
    return {}


@repair
def _repair_of_all_passes(flow: Flow, site: Site) -> Fix:
    """Every pass through the line must be a mistake, and call for the same repair."""
    wrong = {each.mark: each.holdout for each in exposures(flow) if each.saw == "held-out rows alone"}
    passes = [each for each in flow.all(Learned) if each.site == site]
    holdout = present(next((wrong[each] for each in passes if each in wrong), None))
    require(uses_of(flow).every_call_is_seen(passes, since=parting_of(holdout)))
    require(
        all(
            any(mark.time >= call.time and mark.at.callers == call.at.callers for mark in passes)
            for call in uses_of(flow).calls_at(site)
        )
    )
    return only(_repair(flow, each, wrong.get(each, holdout)) for each in passes)


def step_name(uses: Uses, mark: Learned) -> str:
    """A new variable for a step that has none."""
    wish = {"decomposition": mark.step.lower(), "declared": "step"}.get(mark.family, mark.family)
    return uses.new_name(wish.replace("-", "_"), mark.site)


def _fitting(flow: Flow, mark: Learned) -> _Fitting | None:
    call = call_behind(flow, mark)
    if call is None or method_of(call.site) not in _FITS or not isinstance(call.receiver, Estimator):
        return None
    data, given = call.arg(0, "X", "y"), call.arg_site(0, "X", "y")
    return _Fitting(mark, call, call.receiver, data, given) if isinstance(data, Data) and given else None


def _repair(flow: Flow, mark: Learned, holdout: Holdout) -> Fix:
    held = present(_fitting(flow, mark))
    twin = _twin(flow, held, holdout)
    require(mark.step not in WITHOUT_TRANSFORM, not _is_refitted(flow, twin.mark, mark, mark.time))
    require(_takes_new_values(twin, holdout), _takes_these_columns(twin, held, holdout))
    if twin.step is held.step:
        edits = _stop_fitting(held.call.site, receiver_of(held.call.site).text)
    else:
        edits = _replace_step(flow, held, twin)
    return fix_of("Apply the step that was fitted on the training rows", edits)


def _takes_new_values(twin: _Fitting, holdout: Holdout) -> bool:
    """An encoder of features raises on a category that it has not seen, unless it is told what to do."""
    labels = holdout.fit.labels if holdout.fit else None
    if labels and twin.mark in labels.columns.marks:
        return True
    encoders = (
        each for each in contents(twin.step) if isinstance(each, Estimator) and each.family == "encoder"
    )
    return all(getattr(each.param("handle_unknown"), "value", "error") != "error" for each in encoders)


def _takes_these_columns(twin: _Fitting, held: _Fitting, holdout: Holdout) -> bool:
    """Two files may differ in their columns, unless one model is given all of both."""
    first, second = twin.data.table, held.data.table
    if same_columns(first, second) or first.columns.single:
        return True
    if first.rows.related(second.rows):
        return first.columns.dropped == second.columns.dropped
    trained = holdout.fit.features.columns if holdout.fit else None
    return trained is not None and (trained.dropped, trained.span) == (
        first.columns.dropped,
        first.columns.span,
    )


def _twin(flow: Flow, held: _Fitting, holdout: Holdout) -> _Fitting:
    """The one earlier fit that did the same for the training rows."""
    mark, trained = held.mark, present(holdout.trained)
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
    require(len(twins) == 1)
    first, second = twins[0].mark.at, mark.at
    require(set(first.when) <= set(second.when), set(first.loops) <= set(second.loops))
    return twins[0]


def _is_refitted(flow: Flow, twin: Learned, mark: Learned, time: int) -> bool:
    """Whether the twin's object may have learned something else by then, this mark aside."""
    loops = set(mark.at.loops) - set(twin.at.loops)
    return any(
        other.estimator is twin.estimator
        and other.site != mark.site
        and (twin.time < other.time < time or not loops.isdisjoint(other.at.loops))
        for other in flow.all(Learned)
    )


def _stop_fitting(call: Site, step: str) -> list[Edit | None]:
    """Make the call use `step` as it is."""
    receiver = receiver_of(call)
    if method_of(call) == "fit_transform":
        _, *labels = written = children(call, "args")
        require(len(labels) <= 1, all(keyword_of(each) in (None, "y") for each in labels))
        renamed = [child(child(call, "func"), "attr").replace("transform")]
        moved = [receiver.replace(step)] if receiver.text != step else []
        return [*moved, *renamed, *(without_item(written, each) for each in labels)]
    target = target_of(call)
    if kind(call.parent) == "Expr" or (target and target.text == step):
        return [removal(call)]
    return [call.replace(step)]


def _replace_step(flow: Flow, held: _Fitting, twin: _Fitting) -> list[Edit | None]:
    """The held-out rows have a step of their own: use the twin's wherever that one is used."""
    uses, call = uses_of(flow), held.call.site
    receiver, variable = receiver_of(call), _variable(call)
    constructor = present(held.step.made).site
    require(variable == receiver or constructor == receiver)
    require(tokens(constructor) == tokens(present(twin.step.made).site))
    others, made = [], None
    if variable:
        require(name_of(variable))
        binding = (
            only(uses.variable(variable).bindings_seen_by(variable)) if variable == receiver else variable
        )
        require(binding.statement == constructor.statement)
        others = [use for use in uses.variable(binding).reads_after(binding) if use != receiver]
        require(all(uses.variable(use).bindings_seen_by(use) == [binding] for use in others))
        made = binding.statement if variable != receiver or target_of(constructor) else None

    kept = _variable(twin.call.site)
    name = kept.text if kept else step_name(uses, twin.mark)
    for site in (call, *others):
        require(uses.precedes(twin.call.site, site))
        for each in variables_in(kept) if kept else ():
            passed = uses.variable(each).between(twin.call.site, site)
            require(all(one.statement == made or not is_target(one) for one in passed))
    for use in others:
        times = [each.time for each in uses.calls_at(call_on(use))]
        require(times, method_of(call_on(use)) in _APPLICATIONS)
        require(not _is_refitted(flow, twin.mark, held.mark, max(times)))

    edits: list[Edit | None] = [use.replace(name) for use in others if use.text != name]
    if not kept:
        anonymous = receiver_of(twin.call.site)
        edits += [line_before(anonymous, f"{name} = {anonymous.text}"), anonymous.replace(name)]
    if made:
        edits.append(removal(made))
    return edits if made == call.statement else edits + _stop_fitting(call, name)


def _variable(call: Site) -> Site | None:
    """What holds the step after this fit; None if nothing does."""
    receiver = receiver_of(call)
    if all(kind(each) != "Call" for each in inwards(receiver)):
        return receiver
    return target_of(call) if method_of(call) == "fit" else None
