"""Where a value goes: through variables, containers and the user's functions, to what is done with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mlmistakes_lint.analyses.uses.files import Unseen
from mlmistakes_lint.analyses.uses.functions import Functions, given_for, parameters_of
from mlmistakes_lint.analyses.uses.nesting import COMPREHENSIONS, class_of, function_of
from mlmistakes_lint.analyses.uses.variables import is_own_attribute
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import (
    call_given,
    call_on,
    child,
    children,
    field,
    is_field,
    is_target,
    keys_of,
    kind,
    method_of,
    name_of,
    positional,
    receiver_of,
)

ANY, VALUE = -1, -2
"""Places in a container, besides a position: any item of a list, any value of a dict."""
_DEEPEST = 6
_COPIES = ("list", "tuple", "sorted", "reversed", "tqdm")


class Use(NamedTuple):
    """An expression that has the value."""

    site: Site
    calls: tuple[Site, ...] = ()
    """The calls that the value came in by, outermost first."""
    inside: tuple[int, ...] = ()
    """Where it lies in the expression's own value, if that is a container."""
    always: bool = True
    """False where the expression has other values too, as a loop's variable does."""

    def at(self, site: Site, *inside: int) -> Use:
        """Another expression of the same function, or a place in it."""
        return Use(site, self.calls, inside, self.always)


class Onwards:
    def __init__(self, functions: Functions, is_container: Callable[[Use], bool]) -> None:
        self._functions = functions
        self._is_container = is_container

    def step(self, use: Use) -> Iterable[Use] | None:
        """The next expressions to have the value; None if something is done with it here."""
        site, parent = use.site, use.site.parent
        if parent is None or len(use.calls) > _DEEPEST or len(use.inside) > _DEEPEST:
            raise Unseen
        match kind(parent):
            case "Assign":
                return self._assigned([child(each, "target") for each in children(parent, "targets")], use)
            case "AnnAssign" if is_field(site, "AnnAssign", "value"):
                return self._assigned([child(parent, "target")], use)
            case "NamedExpr":
                return [*self._bound(child(parent, "target"), use), use._replace(site=parent)]
            case "Element" if parent.parent:
                items = children(parent.parent, "elements")
                is_plain = all(kind(each) == "Element" for each in items)
                return [use.at(parent.parent, items.index(parent) if is_plain else ANY, *use.inside)]
            case "DictElement" if parent.parent and is_field(site, "DictElement", "value"):
                return [use.at(parent.parent, VALUE, *use.inside)]
            case "IfExp" if not is_field(site, "IfExp", "test"):
                return [use._replace(site=parent, always=False)]
            case "Return":
                return self._returned(use)
            case "Arg" if not field(parent, "star") and (call := call_given(site)):
                return self._passed(use, call)
            case other if other in COMPREHENSIONS and field(parent, "key") is not site.node:
                return [use.at(parent, VALUE if other == "DictComp" else ANY, *use.inside)]
        return self._taken_out(use, parent) if use.inside else None

    def _assigned(self, targets: list[Site], use: Use) -> list[Use] | None:
        if not all(self._holds(each, use) for each in targets):
            if len(targets) > 1:
                raise Unseen
            return None
        return [each for target in targets for each in self._bound(target, use)]

    def _holds(self, target: Site, use: Use) -> bool:
        """Whether the target keeps the value as it is: a variable does, and a table's column does not."""
        if kind(target) == "Subscript":
            return self._is_container(use.at(child(target, "value")))
        return bool(use.inside) if kind(target) in ("Tuple", "List") else is_variable(target)

    def _bound(self, target: Site, use: Use) -> Iterator[Use]:
        if kind(target) in ("Tuple", "List") and use.inside:
            items, (place, *deeper) = children(target, "elements"), use.inside
            if any(kind(each) != "Element" for each in items):
                raise Unseen
            for item in items[place : place + 1] if place >= 0 else items:
                yield from self._bound(child(item, "value"), use.at(use.site, *deeper))
        elif kind(target) == "Subscript":
            yield from self._bound(child(target, "value"), use.at(use.site, VALUE, *use.inside))
        elif is_variable(target):
            for read in self._functions.variables.of(target).reads_after(target):
                is_here = function_of(read) == function_of(target)
                yield use._replace(site=read, calls=use.calls if is_here else ())
        else:
            raise Unseen

    def _returned(self, use: Use) -> list[Use]:
        if use.calls:
            return [use._replace(site=use.calls[-1], calls=use.calls[:-1])]
        function = function_of(use.site)
        owner = function and class_of(function)
        if function is None or (owner and field(owner, "bases")):
            raise Unseen
        return [use._replace(site=call) for call in self._functions.calls_of(function)]

    def _passed(self, use: Use, call: Site) -> list[Use] | None:
        if functions := self._functions.run_by(call):
            entered = use._replace(calls=(*use.calls, call))
            return [
                each for one in functions for each in self._bound(_parameter(one, call, use.site), entered)
            ]
        if method_of(call) == "append" and self._is_container(use.at(receiver_of(call))):
            return list(self._bound(receiver_of(call), use.at(use.site, ANY, *use.inside)))
        name = name_of(child(call, "func"))
        if not use.inside or use.site not in positional(call):
            return None
        if name == "len":
            return []
        if name in _COPIES or name in ("enumerate", "zip"):
            if use.inside[0] == VALUE:
                raise Unseen
            paired = {"enumerate": [1], "zip": [positional(call).index(use.site)]}.get(name, [])
            return [use.at(call, ANY, *paired, *use.inside[1:])._replace(always=False)]
        return None

    def _taken_out(self, use: Use, parent: Site) -> Iterable[Use] | None:
        site, (place, *deeper) = use.site, use.inside
        some = use._replace(always=False)
        if kind(parent) in ("For", "CompFor") and field(parent, "iter") is site.node:
            return self._bound(child(parent, "target"), some.at(site, *deeper))
        if is_field(site, "Subscript", "value"):
            key = keys_of(parent)[0]
            if is_target(parent):
                return []
            if kind(key) == "Slice":
                return [some.at(parent, ANY, *deeper)]
            if kind(key) == "Integer" and place >= 0:
                return [use.at(parent, *deeper)] if field(key, "evaluated_value") == place else []
            return [some.at(parent, *deeper)]
        if call := call_on(site):
            taken = {"values": [ANY], "items": [ANY, 1], "get": [], "pop": []}.get(method_of(call) or "")
            if taken is not None:
                return [some.at(call, *taken, *deeper)]
            if method_of(call) in ("keys", "append"):
                return []
        return None


def is_variable(site: Site) -> bool:
    return kind(site) == "Name" or is_own_attribute(site)


def _parameter(function: Site, call: Site, given: Site) -> Site:
    for each in parameters_of(function):
        if given_for(each, function, call) == given:
            return child(each, "name")
    raise Unseen
