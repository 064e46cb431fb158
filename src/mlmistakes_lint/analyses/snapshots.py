"""The states that were taken of a network for later, and that its further training changed."""

from collections.abc import Iterator
from typing import NamedTuple

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.networks import Restored, Weights
from mlmistakes_lint.events.training import Stepped
from mlmistakes_lint.values.kinds import NONE, contents
from mlmistakes_lint.values.moment import Event

_COPIES = ("copy.deepcopy", "torch.save", ".clone", ".cpu", ".to")


class Overwritten(NamedTuple):
    taken: Call
    step: Stepped
    use: Event
    """It restores or saves them, perhaps on a later pass of a loop than the one that took them."""


def overwritten(flow: Flow) -> Iterator[Overwritten]:
    for taken in flow.calls(".state_dict"):
        state = taken.result
        if not isinstance(state, Weights):
            continue
        steps = [each for each in flow.all(Stepped) if not each.modules or taken.receiver in each.modules]
        listed = any(state in contents(each, 1) for call in flow.calls(".append") for each in call.args)
        for use in _uses(flow, taken, state):
            if state.chosen or listed:
                loops = [each for each in taken.at.loops if each.symbolic]
                loops = [each for each in loops if each not in use.at.loops or not use.can_meet(taken)]
                later = (each for each in steps if any(loop in each.at.loops for loop in loops))
            else:
                later = (each for each in steps if _goes_back(flow, taken, use, each))
            if step := next(later, None):
                yield Overwritten(taken, step, use)


def _uses(flow: Flow, taken: Call, state: Weights) -> Iterator[Event]:
    yield from (call for call in flow.calls("torch.save") if state in contents(call.arg(0, "obj") or NONE))
    for load in flow.all(Restored):
        # On a path of its own, a load sees what an earlier pass left in place of the first value.
        is_first = load.given is NONE or (isinstance(load.given, Weights) and load.given.born < taken.time)
        carried = is_first and taken.receiver in load.modules and set(load.at.loops) & set(taken.at.loops)
        if state in contents(load.given or NONE) or (carried and not _is_copied(flow, state)):
            yield load


def _is_copied(flow: Flow, state: Weights) -> bool:
    calls = flow.calls(*_COPIES)
    return any(state in contents(each) for call in calls for each in (call.receiver or NONE, *call.args))


def _goes_back(flow: Flow, taken: Call, use: Event, step: Stepped) -> bool:
    """A state that is taken unconditionally is meant to be an old one only if it alone is loaded back."""
    if not isinstance(use, Restored) or taken.receiver not in use.modules or use.given is NONE:
        return False
    alone = all(each.given is use.given for each in flow.all(Restored) if each.site == use.site)
    again = any(loop in step.at.loops and loop.born > taken.time for loop in use.at.loops)
    return alone and use.given is taken.result and taken.time < step.time and (step.time < use.time or again)
