"""Adds what is known of tensors and networks to the libraries' answers."""

import re
from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.events.networks import BackendChosen, Weights
from mlmistakes_lint.events.training import Cleared, Frozen, RateSet
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning import (
    histories,
    losses,
    measures,
    modules,
    shapes,
    tokenizers,
    weights,
)
from mlmistakes_lint.libraries.deep_learning.observers import describe, observe
from mlmistakes_lint.libraries.dispatch import Libraries
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Bundle, Const, Data, Ref, Seq, text_of
from mlmistakes_lint.values.moment import Loop, tick

_LEAF = re.compile(r"torch\.[A-Z]\w+(?:Loss|LR|Plateau|Restarts)")


class WithNetworks(Libraries):
    def is_instance(self, value: Value, dotted: str) -> bool | None:
        """No loss of PyTorch's extends another, and nor does a scheduler."""
        name = self.canonical(dotted)
        if isinstance(value, Thing) and all(map(_LEAF.fullmatch, (value.name, name))):
            return value.name == name
        return super().is_instance(value, dotted)

    def call(self, walk: Walker, callee: Value, call: Call) -> Value:
        result = observe(walk, call, super().call(walk, callee, call))
        weights.note_downloaded(walk, call, result)
        if isinstance(callee, Ref):
            tokenizers.note_encoder(walk, result, callee.name)
        return result

    def call_method(self, walk: Walker, receiver: Value, call: Call) -> Value:
        if call.name == ".forward" and isinstance(receiver, Data) and modules.is_network(receiver):
            return self.call(walk, receiver, call)
        return observe(walk, call, super().call_method(walk, receiver, call))

    def after_method(self, walk: Walker, instance: Instance, call: Call, result: Value) -> Value:
        if call.name == ".__init__":
            modules.note_built(walk, instance, call)
        return super().after_method(walk, instance, call, result)

    def named(self, walk: Walker, name: str, value: Value, site: Site) -> None:
        modules.note_attribute(walk, name, value, site)
        super().named(walk, name, value, site)

    def attribute(self, walk: Walker, owner: Value, name: str, site: Site) -> Value:
        if name == "history" and (history := histories.history_of(walk, owner)):
            return history
        start, result = tick(), super().attribute(walk, owner, name, site)
        if name in ("values", "data") and isinstance(owner, Data) and owner.kind:
            describe(result, shapes.tensor_of(owner), start)
        return result

    def set_attribute(self, walk: Walker, owner: Value, name: str, value: Value, site: Site) -> None:
        if name in tokenizers.PAD_TOKEN:
            tokenizers.note_padding(walk, owner, value, site)
        elif name == "grad" or (name == "data" and not isinstance(owner, Weights)):
            walk.record(Cleared(walk.at(site), frozenset()))
        elif name in ("requires_grad", "trainable"):
            walk.record(Frozen(walk.at(site)))
        super().set_attribute(walk, owner, name, value, site)

    def item(self, walk: Walker, owner: Value, keys: Sequence[Value], site: Site) -> Value:
        if curve := histories.curve(owner, keys[0]):
            return curve
        start, result = tick(), super().item(walk, owner, keys, site)
        if isinstance(owner, Data) and owner.kind not in ("frame", "series"):
            describe(result, shapes.picked(owner.tensor, keys), start)
        return result

    def set_item(self, walk: Walker, owner: Value, keys: Sequence[Value], value: Value, site: Site) -> None:
        key = keys[0].value if isinstance(keys[0], Const) else None
        if key == "lr" and isinstance(owner, Data):
            walk.record(RateSet(walk.at(site), None))
        elif key == "KERAS_BACKEND":
            walk.record(BackendChosen(walk.at(site), text_of(value)))
        super().set_item(walk, owner, keys, value, site)

    def operate(self, walk: Walker, operator: str, operands: Sequence[Value], site: Site) -> Value:
        start, result = tick(), super().operate(walk, operator, operands, site)
        if isinstance(result, Data):
            describe(result, measures.computed(operator, operands), start)
            if operator == "-":
                losses.note_difference(walk, operands, site)
        return result

    def element(self, walk: Walker, value: Value, loop: Loop) -> Value:
        if isinstance(value, Weights):
            return value
        start, result = tick(), super().element(walk, value, loop)
        if isinstance(value, Bundle):
            items = result.parts() if isinstance(result, Seq) else [result]
            for item, field in zip(items, value.fields, strict=False):
                tensor = shapes.tensor_of(field)
                describe(item, tensor if tensor.size(0) in ("batch", 1) else tensor.item(), start)
        elif isinstance(value, Data):
            describe(result, value.tensor.item(), start)
        return result
