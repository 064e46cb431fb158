"""Finds what a name or an attribute refers to."""

import builtins

from mlmistakes_lint.interpreter.modules import member
from mlmistakes_lint.interpreter.objects import Bound, Class, Function, Instance, Module, Scope, Super
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Data, Ref

_BUILTINS = {name: Ref(f"builtins.{name}") for name in dir(builtins)}


def look_up(walk: Walker, name: str, site: Site) -> Value:
    scope: Scope | None = walk.frame.scope
    while scope is not None:
        if (value := scope.names.get(name)) is not None:
            return walk.force(value, site)
        scope = scope.parent
    module = walk.frame.scope.module
    for star in reversed(module.stars):
        if isinstance(star, Module) and (value := member(walk, star, name, site)):
            return value
    foreign = [star.name for star in module.stars if isinstance(star, Ref)]
    declared = (
        Ref(dotted) for star in foreign if (dotted := f"{star}.{name}") in walk.project.settings.declared
    )
    value = (
        _BUILTINS.get(name) or next(declared, None) or walk.semantics.unbound(name, foreign) or Data.new(site)
    )
    module.names[name] = value
    walk.semantics.named(walk, name, value, site)
    return value


def own_attribute(walk: Walker, owner: Value, name: str, site: Site) -> Value | None:
    """An attribute that the user's code or an import defines. A property comes back uncalled."""
    if isinstance(owner, Ref):
        return Ref(f"{owner.name}.{name}"[-200:])
    if isinstance(owner, Module):
        return member(walk, owner, name, site)
    if isinstance(owner, Instance) and name == "__class__":
        return owner.attributes.get(name) or owner.cls
    if isinstance(owner, Instance):
        return owner.attributes.get(name) or _bound(owner.cls.find(name), owner, owner.cls)
    if isinstance(owner, Super):
        return _bound(owner.instance.cls.find(name, owner.after), owner.instance, owner.instance.cls)
    if isinstance(owner, Class):
        return Const(owner.name) if name == "__name__" else _bound(owner.find(name), None, owner)
    if isinstance(owner, Function) and name == "__name__":
        return Const(owner.name)
    return None


def _bound(value: Value | None, instance: Instance | None, cls: Class) -> Value | None:
    if not isinstance(value, Function) or value.binding == "static":
        return value
    if value.binding == "class":
        return Bound(value, (cls,))
    return Bound(value, (instance,)) if instance else value
