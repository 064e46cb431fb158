"""Where a value comes from: back through variables, containers and the user's functions."""

from __future__ import annotations

from collections.abc import Iterator

from mlmistakes_lint.analyses.uses.files import Unseen
from mlmistakes_lint.analyses.uses.functions import Functions, given_for, results_of
from mlmistakes_lint.analyses.uses.nesting import function_of
from mlmistakes_lint.analyses.uses.onwards import ANY, Use, is_variable
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import child, children, field, is_target, kind, name_of

_DEEPEST = 6


def step_back(functions: Functions, use: Use) -> list[Use] | None:
    """The expressions that may have had the value before; None if it is made here, or cannot be traced."""
    site = use.site
    if len(use.calls) > _DEEPEST or len(use.inside) > _DEEPEST:
        raise Unseen
    if is_variable(site) and is_target(site):
        return None
    if is_variable(site):
        found: list[Use] = []
        for binding in functions.variables.of(site).bindings_seen_by(site):
            calls = use.calls if function_of(binding) == function_of(site) else ()
            found += _given_to(functions, use._replace(site=binding, calls=calls))
        return found or None
    if kind(site) == "IfExp":
        return [use._replace(site=child(site, arm)) for arm in ("body", "orelse")]
    if kind(site) in ("Tuple", "List") and use.inside:
        items, (place, *deeper) = children(site, "elements"), use.inside
        if any(kind(each) != "Element" for each in items):
            return None
        chosen = items[place : place + 1] if place >= 0 else items
        return [use.at(child(each, "value"), *deeper) for each in chosen] or None
    if kind(site) == "Call":
        called = [each for each in functions.run_by(site) if name_of(child(each, "name")) != "__init__"]
        results = [each for function in called for each in results_of(function)]
        return [use._replace(site=each, calls=(*use.calls, site)) for each in results] or None
    return None


def _given_to(functions: Functions, binding: Use) -> Iterator[Use]:
    """What a binding assigns; the binding itself if that is no expression of the project."""
    target, inside = binding.site, binding.inside
    while (item := target.parent) and kind(item) == "Element" and item.parent:
        target, items = item.parent, children(item.parent, "elements")
        is_plain = all(kind(each) == "Element" for each in items)
        inside = (items.index(item) if is_plain else ANY, *inside)
    binder = target.parent
    if binder and kind(binder) in ("For", "CompFor"):
        yield binding.at(child(binder, "iter"), ANY, *inside)
    elif kind(binder) in ("AssignTarget", "AnnAssign") and field(target.statement, "value"):
        yield binding.at(child(target.statement, "value"), *inside)
    elif binder and kind(binder) == "Param":
        yield from _arguments(functions, binding, binder) or [binding]
    else:
        yield binding


def _arguments(functions: Functions, binding: Use, parameter: Site) -> list[Use]:
    function = function_of(binding.site)
    if function is None or name_of(binding.site) in ("self", "cls"):
        return []
    given = (
        given_for(parameter, function, call) for call in binding.calls[-1:] or functions.calls_of(function)
    )
    return [binding._replace(site=each, calls=binding.calls[:-1]) for each in given if each]
