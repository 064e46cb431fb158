"""What the code around an expression says that its rows are for."""

from mlmistakes_lint.heuristics.naming import role_of, words
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import (
    attribute_of,
    child,
    inwards,
    is_field,
    keys_of,
    keyword_of,
    kind,
    name_of,
    outwards,
    string_of,
    target_of,
)
from mlmistakes_lint.values.rows import Role

_PICKING = frozenset("mask masks masked idx index indices weight weights".split())


def name_given(value: Site) -> str | None:
    """The variable, attribute, key or keyword that gets the value, or the function that returns it."""
    parent = value.parent
    if parent is None:
        return None
    if is_field(value, "Return", "value"):
        function = next((each for each in outwards(value) if kind(each) == "FunctionDef"), None)
        return name_of(child(function, "name")) if function else None
    if is_field(value, "Arg", "value"):
        return keyword_of(parent)
    target = child(parent, "key") if is_field(value, "DictElement", "value") else target_of(value)
    if target is None:
        return None
    text = string_of(keys_of(target)[0] if kind(target) == "Subscript" else target)
    return text if isinstance(text, str) else attribute_of(target) or name_of(target)


def roles_in(expression: Site) -> set[Role]:
    """Those that its names and strings speak of. A keyword counts if it is `True`, as in `train=True`."""
    texts: list[object] = []
    for each in inwards(expression):
        if each.parent and is_field(each, "Arg", "keyword"):
            texts += [name_of(each)] if name_of(child(each.parent, "value")) == "True" else []
        elif not any(is_field(part, "Arg", "value") and _prepares(part) for part in outwards(each)):
            texts.append(name_of(each) or string_of(each))
    return {role for text in texts if isinstance(text, str) and (role := role_of(text))}


def _prepares(argument: Site) -> bool:
    """`transform=test_steps` says nothing of the rows."""
    return "transform" in ((argument.parent and keyword_of(argument.parent)) or "")


def may_mask_a_loss(loop: Site) -> bool:
    """Whether a training loop speaks of a mask, indices or weights, other than those of a held-out set."""
    names = (name for name in map(name_of, inwards(loop)) if name and role_of(name) in (None, "train"))
    return any(not _PICKING.isdisjoint(words(name)) for name in names)
