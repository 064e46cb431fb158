"""What each forward pass of a network is for, and how its mode came about."""

from mlmistakes_lint.analyses.holdouts import scores_of
from mlmistakes_lint.analyses.separation import seem_apart, why_held_out
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Named
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Estimator, Fit, Prediction
from mlmistakes_lint.events.networks import Backward, Forward, Modules, Restored, Switched
from mlmistakes_lint.events.training import Cleared, Stepped
from mlmistakes_lint.heuristics.naming import role_of
from mlmistakes_lint.heuristics.training import may_want_noise
from mlmistakes_lint.sources.syntax import child, children, inwards, kind, name_of, outwards
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.kinds import Data
from mlmistakes_lint.values.moment import Event


@query
def evaluations(flow: Flow) -> list[Forward]:
    """The passes whose output is used as a prediction: it feeds no training, and is not a random draw."""
    learned = {each for backward in flow.all(Backward) for each in backward.predictions}
    generators = {earlier.model for each in learned for earlier in each.features.marks(Prediction)}
    return [
        forward
        for forward in flow.all(Forward)
        if forward.prediction not in learned
        and (forward.prediction.model not in generators or _is_held_out(flow, forward))
        and _evaluates(flow, forward)
    ]


def _is_held_out(flow: Flow, forward: Forward) -> bool:
    rows = forward.prediction.features.rows
    named = (each for each in flow.all(Named) if each.role != "train" and each.table.rows == rows)
    return why_held_out(rows) is not None or any(named)


def is_scored_alone(flow: Flow, forward: Forward) -> bool:
    """Each output is measured by itself, rather than as one of several draws."""
    return any(each.at.loops == forward.at.loops for each in scores_of(flow).get(forward.prediction, []))


def is_sampled(flow: Flow, forward: Forward) -> bool:
    """A loop that does not train draws several outputs for one input, as Monte Carlo dropout does."""
    trains = (each for each in flow.all(Backward) if forward.at.loops[-1] in each.at.loops)
    return forward.repeated and not any(trains) and not is_scored_alone(flow, forward)


def _evaluates(flow: Flow, forward: Forward) -> bool:
    prediction, fit = forward.prediction, forward.prediction.fit
    seen = fit is not None and prediction.features.rows.same(fit.features.rows)
    if all("Norm" in each.name for each in forward.noisy):
        refreshes = prediction.call and prediction.call.use == "discarded"
        if refreshes or (seen and forward.gradients and not forward.at.loops):
            return False  # It only renews the statistics of batch norm, or uses those of the training rows.
    if "torch" not in prediction.model.traits:
        return _is_held_out(flow, forward) and is_scored_alone(flow, forward)
    if fit and _is_held_out(flow, forward):
        return not seen
    backwards = [each for each in flow.all(Backward) if each.can_meet(forward)]
    innermost = forward.at.loops[-1:]
    if not forward.gradients:
        while_training = seen and any(each.at.loops[-1:] == innermost for each in backwards)
        return not while_training or _meets_other_labels(flow, prediction)
    later = (each for each in backwards if each.time > forward.time and not has_no_caller(each))
    beside = (each for each in backwards if innermost and innermost[0] in each.at.loops)
    return not (any(later) or any(beside) or has_no_caller(forward))


def _meets_other_labels(flow: Flow, prediction: Prediction) -> bool:
    """A network of a graph always runs on all the rows, and is judged by labels that it did not learn."""
    labels = prediction.fit.labels if prediction.fit else None
    truths = (each.truth.rows for each in scores_of(flow).get(prediction, ()) if each.truth)
    return labels is not None and any(seem_apart(rows, labels.rows) for rows in truths)


def has_no_caller(event: Event) -> bool:
    """Nothing in sight calls its function, so a caller may set the mode, or train on the result."""
    return any(assumption.subject == "uncalled" for assumption in event.at.when)


def weights_given(flow: Flow, forward: Forward) -> Event | None:
    """What last loaded or trained the network, if only on an earlier pass of a loop. Calling a new one only
    checks its shapes, and so does calling a downloaded one on random numbers."""
    is_a_trial = forward.prediction.features.made_of("made", "blank")
    loads = [
        each
        for each in flow.all(Restored)
        if each.loaded and each.time < forward.time and _is_among(forward.network, each.modules)
        if each.given or not is_a_trial
    ]
    given = [*(each for each in loads if each.can_meet(forward)), forward.prediction.fit]
    return max(filter(None, given), key=lambda event: event.time, default=None) or _trained_later(
        flow, forward
    )


def _is_among(network: Value, modules: Modules) -> bool:
    """It is one of them, or a sequence of nothing else, as a network without its head is."""
    inner = network.inner if isinstance(network, Estimator) else ()
    layers = [each for each in inner if not isinstance(each, Data)]
    return network in modules or (bool(layers) and modules.issuperset(layers))


def _trained_later(flow: Flow, forward: Forward) -> Fit | None:
    """A loop scores held-out rows first and trains afterwards."""
    loops = {each for each in forward.at.loops if each.symbolic}
    model = forward.prediction.model
    fits = (each for each in flow.all(Fit) if each.model is model and each.can_meet(forward))
    fit = next((each for each in fits if not loops.isdisjoint(each.at.loops)), None)
    return fit if fit and _is_held_out(flow, forward) and is_scored_alone(flow, forward) else None


def switches(flow: Flow, forward: Forward) -> list[Switched]:
    """Those that may reach the network or a part of it, before or after the pass."""
    own = [each for each in flow.all(Switched) if forward.network in each.modules]
    parts = min((each.modules for each in own), key=len, default=frozenset([forward.network]))
    return [each for each in flow.all(Switched) if not (each.modules and each.modules.isdisjoint(parts))]


def last_switch(flow: Flow, forward: Forward) -> Switched | None:
    before = (each for each in reversed(switches(flow, forward)) if each.time < forward.time)
    return next((each for each in before if each.can_meet(forward)), None)


def left_in_evaluation(flow: Flow, forward: Forward) -> Switched | None:
    """The switch to evaluation mode that was made for an evaluation, and still holds at this pass: one made
    before it, or one made later in a loop that comes back to it."""
    known = switches(flow, forward)
    candidates = [] if forward.training else [last_switch(flow, forward)]
    born = forward.network.born if isinstance(forward.network, Mutable) else forward.time
    for loop in forward.at.loops if forward.training else ():
        inside = [each for each in known if loop in each.at.loops]
        if loop.symbolic and loop.born > born and inside and inside[0].time > forward.time:
            candidates.append(inside[-1])
    served = (
        last_switch(flow, each)
        for each in flow.all(Forward)
        if each.network is forward.network and each.training is False and not each.prediction.trains
        if forward.training or each.time < forward.time
    )
    return next((each for each in served if each and each.training is False and each in candidates), None)


def update_from(flow: Flow, forward: Forward) -> Stepped | None:
    """The step that moves the network along the gradients of this pass."""
    backward = next((each for each in flow.all(Backward) if forward.prediction in each.predictions), None)
    steps = (
        each
        for each in flow.all(Stepped)
        if backward and each.time > backward.time and (not each.modules or forward.network in each.modules)
    )
    step = next((each for each in steps if each.can_meet(forward)), None)
    if not (backward and step):
        return None
    cleared = (each for each in flow.all(Cleared) if backward.time < each.time < step.time)
    return None if any(not each.modules or forward.network in each.modules for each in cleared) else step


def is_blind_to_the_mode(dropout: Call) -> bool:
    """A functional dropout is not told the mode, in a `forward` that is walked alone and never reads it."""
    if dropout.constant(2, "training", "train") is not None or dropout.constant(1, "p") == 0:
        return False
    around = [each for each in outwards(dropout.site) if kind(each) in ("FunctionDef", "ClassDef")]
    names = [name_of(child(each, "name")) or "" for each in around]
    if len(around) != 2 or names[0] != "forward" or list(dropout.at.callers) != around[:1]:
        return False
    tests = (child(each, "test") for each in outwards(dropout.site) if kind(each) in ("If", "IfExp"))
    parameters = {name_of(child(each, "name")) for each in children(child(around[0], "params"), "params")[1:]}
    is_asked_for = any(name_of(each) in parameters for test in tests for each in inwards(test))
    reads_it = any(role_of(name_of(each) or "") == "train" for each in inwards(around[1]))
    return not (is_asked_for or reads_it or may_want_noise(names[1]))
