"""Assignment to names, attributes, items and patterns of them."""

from collections.abc import Sequence

import libcst as cst

from mlmistakes_lint.interpreter import sets
from mlmistakes_lint.interpreter.carried import note_binding
from mlmistakes_lint.interpreter.containers import listed, one_of, set_item
from mlmistakes_lint.interpreter.objects import Class, Instance, Module
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Either, Map, Seq, Slice


def subscript_keys(walk: Walker, node: cst.Subscript) -> list[Value]:
    keys: list[Value] = []
    for element in node.slice:
        part = element.slice
        if type(part) is cst.Index:
            keys.append(walk.evaluate(part.value))
        elif type(part) is cst.Slice:
            ends = (part.lower, part.upper, part.step)
            keys.append(Slice(*[walk.evaluate(end) if end else None for end in ends]))
    return keys


def assign(walk: Walker, target: cst.BaseExpression, value: Value) -> None:
    if type(target) is cst.Name:
        walk.bind(target.value, value)
        note_binding(walk, target.value, value)
        walk.semantics.named(walk, target.value, value, walk.site(target))
    elif type(target) is cst.Attribute:
        _set_attribute(walk, walk.evaluate(target.value), target, value)
    elif type(target) is cst.Subscript:
        set_item(walk, walk.evaluate(target.value), subscript_keys(walk, target), value, walk.site(target))
    elif isinstance(target, cst.Tuple | cst.List):
        for element, item in zip(target.elements, _unpack(walk, target, value), strict=True):
            assign(walk, element.value, item)


def _set_attribute(walk: Walker, owner: Value, target: cst.Attribute, value: Value) -> None:
    name, site = target.attr.value, walk.site(target)
    if isinstance(owner, Either):
        walk.do_for_each(owner, lambda one: _set_attribute(walk, one, target, value), site)
    elif isinstance(owner, Instance):
        walk.journal.write(owner, owner.attributes, name, value)
        walk.semantics.named(walk, name, value, site)
    elif isinstance(owner, Map):
        set_item(walk, owner, [Const(name)], value, site)
    elif isinstance(owner, Class | Module):
        if owner.scope:
            walk.journal.write(owner.scope, owner.scope.names, name, value)
    else:
        sets.note_handed_over(walk, [value])
        walk.semantics.set_attribute(walk, owner, name, value, site)


def _unpack(walk: Walker, target: cst.Tuple | cst.List, value: Value) -> Sequence[Value]:
    count, site = len(target.elements), walk.site(target)
    if isinstance(value, Either):
        return list(walk.for_each(value, lambda one: Seq.of(_unpack(walk, target, one)), site).parts())
    items = listed(walk, value)
    star = next((n for n, each in enumerate(target.elements) if type(each) is cst.StarredElement), None)
    if items is not None and star is not None and len(items) >= count - 1:
        end = len(items) - (count - 1 - star)
        return [*items[:star], Seq.of(items[star:end]), *items[end:]]
    if items is not None and len(items) == count:
        return items
    if isinstance(value, Seq) and len(value.items.values) == count > 1:
        return value.items.values
    if isinstance(value, Seq):
        alike = value.items.values if len(value.items.values) == 1 else ()
        return [one_of(walk, alike, site) for _ in range(count)]
    return walk.semantics.unpacked(walk, value, count, site)
