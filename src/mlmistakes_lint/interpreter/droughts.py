"""Stretches in which other files give a walk no step of modelling. The longer one lasts, the nearer to such
a step, or to data, a call of theirs must be if it is to be followed."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import le

import libcst as cst

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Loaded, Saved, Split
from mlmistakes_lint.events.models import Choice, Fit, Learned, Prediction, Score
from mlmistakes_lint.events.networks import Backward, Built, Forward
from mlmistakes_lint.events.search_spaces import Search
from mlmistakes_lint.events.training import Optimising, Stepped
from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.modules import is_local
from mlmistakes_lint.interpreter.objects import Bound, Function
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.project.index.entries import Distances
from mlmistakes_lint.values.kinds import Data

STEPS = {Split, Learned, Fit, Search, Prediction, Score, Choice, Saved}
STEPS |= {Built, Forward, Backward, Optimising, Stepped}
_PROGRESS = STEPS | {Loaded}


@dataclass(slots=True)
class Drought:
    """The statements that other files have spent since the last load or step."""

    statements: int = 0
    _budget: int = 0
    _events: int = 0
    """The walk's budget and the length of its record, when they were last looked at."""

    def update(self, walk: Walker, *, was_far: bool) -> None:
        """`was_far`: the code that has run since the last update is another file's."""
        events = walk.flow.events
        if not _PROGRESS.isdisjoint(map(type, events[self._events :])):
            self.statements = 0
        elif was_far:
            self.statements += self._budget - walk.budget
        self._budget, self._events = walk.budget, len(events)


def distances_of(walk: Walker, function: Function) -> Distances:
    """The index knows no inner function."""
    return Distances() if is_local(function) else walk.project.distances(function.definition)


def is_astray(walk: Walker, function: Function, call: Call, idle: bool) -> bool:
    """Whether a call between other files is too far from all that matters. `idle`: it is given no data
    and no model."""
    statements, source = walk.state(Drought).statements, function.block.source
    if statements <= bounds.SHARED_DROUGHTS[0][0] or walk.flow.source in (source, call.site.block.source):
        return False
    stages: Sequence[tuple[int, Distances]] = bounds.DROUGHTS if idle else ()
    if stages and _is_a_stage(function, call):
        stages = bounds.STAGE_DROUGHTS
    if walk.project.is_shared(source.path):
        stages = bounds.SHARED_DROUGHTS if idle else bounds.SHARED_DROUGHTS_WITH_DATA
    passed = [near for length, near in stages if statements > length]
    is_near = not passed or any(map(le, distances_of(walk, function), passed[-1]))
    return not is_near and not _is_always_worth_it(function, call)


def _is_a_stage(function: Function, call: Call) -> bool:
    """A long preparation is cut into functions of one file, each of which hands on what it was given."""
    return call.use == "kept" and function.block.source is call.site.block.source


def _is_always_worth_it(function: Function, call: Call) -> bool:
    """A constructor sets up what later calls work with, and a function that is handed another may run what
    the index cannot see. A getter costs less than the branches that an unknown result would leave open."""
    if function.name == "__init__" or any(isinstance(each, Function | Bound) for each in call.arguments):
        return True
    node = function.node
    if call.use != "kept" or not isinstance(node, cst.FunctionDef):
        return False
    return len(node.body.body) <= bounds.GETTER or _hands_back_a_table(node, call)


def _hands_back_a_table(node: cst.FunctionDef, call: Call) -> bool:
    """It is short, and ends by returning a parameter in which it got a table, as a check of inputs does."""
    if len(node.body.body) > bounds.CHECK:
        return False
    names = (each.name.value for each in (*node.params.posonly_params, *node.params.params))
    given = dict(zip(names, call.args, strict=False)) | dict(call.kwargs)
    tables = {name for name, value in given.items() if isinstance(value, Data) and value.kind}
    match node.body.body[-1]:
        case cst.SimpleStatementLine(body=[cst.Return(value=result)]) if tables:
            parts = [each.value for each in result.elements] if isinstance(result, cst.Tuple) else [result]
            return any(isinstance(each, cst.Name) and each.value in tables for each in parts)
    return False
