"""Modules and their members that the code asks for by name."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.expressions import attribute
from mlmistakes_lint.interpreter.modules import import_module
from mlmistakes_lint.interpreter.objects import Module
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import is_string
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Data, Either, Map, Ref


def _is_dotted(text: str) -> bool:
    return len(text) < 200 and all(part.isidentifier() for part in text.split("."))


def located(walk: Walker, dotted: str, site: Site) -> Value:
    """What a dotted name such as `package.module.Class` stands for."""
    if not _is_dotted(dotted):
        return Data.new(site)
    if isinstance(module := import_module(walk, dotted, 0, site.path), Module):
        return module  # It may be a part of the very package that asks.
    first, *rest = dotted.split(".")
    value = import_module(walk, first, 0, site.path)
    for name in rest:
        value = attribute(walk, value, name, site)
    return value


@function("importlib.import_module pydoc.locate")
def _import(walk: Walker, call: Call) -> Value | None:
    def named(name: Value) -> Value:
        text = name.value if isinstance(name, Const) and isinstance(name.value, str) else ""
        if not text.startswith("."):
            return located(walk, text, call.site)
        package, plain = call.constant(1, "package"), text.lstrip(".")
        if isinstance(package, str) and plain == text[1:]:
            value = located(walk, f"{package}{text}", call.site)
            if isinstance(value, Module):
                return value
        return import_module(walk, plain, len(text) - len(plain), call.site.path)

    name = call.arg(0, "name")
    return walk.for_each(name, named, call.site) if isinstance(name, Either) else name and named(name)


@function("builtins.getattr")
def _get_attribute(walk: Walker, call: Call) -> Value | None:
    """Where the name is one of several, or the owner holds settings or is a row."""
    owner, name = call.arg(0), call.arg(1)
    if owner is None or name is None:
        return None

    def named(one: Value) -> Value:
        return attribute(walk, owner, one.value, call.site) if is_string(one) else Data.new(call.site)

    if isinstance(name, Either) and isinstance(owner, Module | Ref):
        return walk.for_each(name, named, call.site)
    has_settings = (isinstance(owner, Map) and owner.name) or (isinstance(owner, Data) and owner.unknown)
    is_a_row = isinstance(owner, Data) and owner.table.grain == "row" and is_string(name)
    return named(name) if has_settings or is_a_row else None


@function("builtins.vars")
def _variables(walk: Walker, call: Call) -> Value | None:
    owner = call.arg(0)
    return owner if isinstance(owner, Map) else None
