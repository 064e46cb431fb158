"""Metaflow: the steps of a flow run in the order that `self.next` gives, and hand on their attributes."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.calls import invoke_method
from mlmistakes_lint.interpreter.containers import any_item
from mlmistakes_lint.interpreter.objects import Bound, Class, Function, Instance, Scope
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.hosting import base_class, parameters
from mlmistakes_lint.libraries.io.saving import snapshot
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Seq

_MOST_STEPS = 64
_STEP: Hashable = ("step",)
"""The key, among the attributes of a flow, of the step that ran last."""


@dataclass
class _Transitions:
    """For each running step, those that follow it, and what each of them gets as `self.input`."""

    after: dict[Instance, list[tuple[Function, Value | None]]] = field(default_factory=dict)


@function("metaflow.Parameter")
def _parameter(walk: Walker, call: Call) -> Value:
    return walk.setting(f"flow.{call.constant(0, 'name')}", call.arg(None, "default"), call.site)


@base_class("metaflow.FlowSpec")
def _run(walk: Walker, call: Call, cls: Class) -> Value:
    """A join waits until no other step is ready. Each step gets a copy of what the one before has left."""
    start, transitions = cls.find("start"), walk.state(_Transitions).after
    ready: list[tuple[Function, Instance]] = [(start, Instance(cls))] if isinstance(start, Function) else []
    joins: dict[Function, list[Instance]] = {}
    flow = Instance(cls)
    for _ in range(_MOST_STEPS):
        if ready:
            step, flow = ready.pop(0)
            inputs: list[Value] = []
        elif joins:
            step, branches = joins.popitem()
            flow, inputs = Instance(cls), [_inputs(branches)]
        else:
            break
        transitions[flow] = []
        flow.attributes[_STEP] = step
        invoke_method(walk, flow, step.name, Site(step.block, step.node), *inputs)
        for following, item in transitions.pop(flow):
            if len(parameters(following)) > 1:
                joins.setdefault(following, []).append(flow)
            else:
                ready.append((following, _handed_on(flow, item)))
    if ready or joins:
        walk.flow.reached(f"{_MOST_STEPS} steps of a Metaflow flow")
    return flow


def _handed_on(flow: Instance, item: Value | None) -> Instance:
    artefacts = {name: snapshot(value) for name, value in flow.attributes.items()}
    return Instance(flow.cls, artefacts | ({"input": item} if item else {}))


def _inputs(branches: list[Instance]) -> Value:
    """Branches are asked for by the name of their last step; the passes of a `foreach` one by one."""
    if len(branches) == 1:
        return Seq.of(branches, exact=False)
    steps = [(each.attributes[_STEP], each) for each in branches]
    named: dict[Hashable, Value] = {step.name: each for step, each in steps if isinstance(step, Function)}
    return Instance(Class("Inputs", (), Scope(), list(map(str, named))), named)


@method("next", Instance)
def _next(walk: Walker, call: Call, flow: Instance) -> Value | None:
    following = walk.state(_Transitions).after.get(flow)
    if following is None:
        return None
    over = flow.attributes.get(call.constant(None, "foreach"))
    for step in call.args:
        if isinstance(step, Bound) and isinstance(step.function, Function):
            following.append((step.function, over and any_item(walk, over, call.site)))
    return NONE


@method("merge_artifacts", Instance)
def _merge(walk: Walker, call: Call, flow: Instance) -> Value:
    for branch in (call.arg(0, "inputs") or NONE).parts():
        for name, value in branch.attributes.items() if isinstance(branch, Instance) else ():
            if name not in flow.attributes:
                walk.journal.write(flow, flow.attributes, name, value)
    return NONE
