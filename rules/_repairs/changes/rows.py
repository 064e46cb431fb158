"""A table loses rows, or they change their order or their labels."""

from collections.abc import Iterable

from mlmistakes_lint.api import ANY, Bundle, Data, Site, Use, Uses, Value, contents, operations
from mlmistakes_lint.sources.syntax import (
    argument,
    arguments,
    attribute_of,
    call_given,
    call_on,
    callee_name,
    child,
    children,
    field,
    inwards,
    is_field,
    is_target,
    keys_of,
    kind,
    method_of,
    receiver_of,
    root_of,
    target_of,
    tokens,
    variables_in,
)

from ..offering import present, require
from .reading import is_shown, is_write, require_unread, strings

_WITHOUT_ROWS = operations.STATISTICS | operations.COUNTS | {"describe", "info", "unique", "corr", "score"}
_NOT_ROWS = frozenset("shape columns dtypes dtype ndim empty name".split())
_BY_POSITION = frozenset("reshape resize take at iat iterrows itertuples".split())
_LITERALS = ("Integer", "Float", "SimpleString", "ConcatenatedString", "FormattedString", "Lambda")
_OPERATIONS = ("BinaryOperation", "UnaryOperation", "Comparison", "ComparisonTarget")


def require_bearable(uses: Uses, starts: Iterable[Use]) -> None:
    """Whatever is made from the rows meets no rows that were taken before, and none is picked by number."""
    partners: list[Use] = []
    keys: list[Use] = []

    def judge(use: Use) -> list[Use]:
        site, parent = use.site, present(use.site.parent)
        if is_shown(site) or attribute_of(parent) in _NOT_ROWS:
            return []
        if call := call_on(site) or call_given(site):
            return _called(uses, use, call, partners)
        require(not use.inside or use.inside == (ANY,))
        if kind(parent) == "Attribute":
            require(attribute_of(parent) not in _BY_POSITION)
            return _stored(use.at(parent), partners)
        if is_field(site, "Subscript", "value"):
            rows = keys_of(parent)[0]
            by_label = attribute_of(site) in ("loc", "iloc")
            if rows.text != ":" and (by_label or strings(uses, use.at(rows)) is None):
                keys.append(use.at(rows))
            return _stored(use.at(parent), partners)
        if kind(parent) in ("Index", "Assign"):
            return _placed(use, parent, keys)
        require(kind(parent) in _OPERATIONS)
        operation = parent if kind(parent) != "ComparisonTarget" else present(parent.parent)
        partners.extend(map(use.at, _operands(operation)))
        return [use.at(operation)]

    changed = {(each.site, each.calls) for each in uses.follow(starts, judge) if each.always}
    require(all((each.site, each.calls) in changed for each in keys))
    require(all(_is_in_step(uses, each, changed) for each in partners))


def _called(uses: Uses, use: Use, call: Site, partners: list[Use]) -> list[Use]:
    name = callee_name(call)
    require(name not in _BY_POSITION or "-" in tokens(call))
    require(name != "drop" or argument(call, 1, "columns", "axis"))
    if is_write(call):
        require_unread(uses, use.at(call))
        return []
    partners += map(use.at, arguments(call))
    partners += [use.at(receiver_of(call))] if method_of(call) else []
    is_summary = name in _WITHOUT_ROWS and not argument(call, None, "axis")
    seen = uses.calls_at(call)
    if is_summary or name == "fit" or (seen and not any(map(_has_rows, (each.result for each in seen)))):
        return []
    return [use.at(call)]


def _stored(part: Use, partners: list[Use]) -> list[Use]:
    """A part of the table is read, or is given a value that must fit it."""
    if not is_target(part.site):
        return [part]
    if field(part.site.statement, "value"):
        value = child(part.site.statement, "value")
        require(not any(kind(each) == "List" and kind(each.parent) != "Index" for each in inwards(value)))
        partners.append(part.at(value))
    return []


def _placed(use: Use, parent: Site, keys: list[Use]) -> list[Use]:
    """The rows pick from another table, are stored in one, or are unpacked."""
    holder = present(parent.parent).parent if kind(parent) == "Index" else target_of(use.site)
    if kind(holder) in ("Tuple", "List"):
        return [use.at(use.site, ANY)]
    require(kind(holder) in ("Subscript", "Attribute"))
    keys.append(use.at(child(present(holder), "value")))
    return []


def _operands(site: Site) -> list[Site]:
    if kind(site) == "Comparison":
        return [child(site, "left"), *(child(each, "comparator") for each in children(site, "comparisons"))]
    if kind(site) in ("List", "Tuple", "Dict"):
        return [child(each, "value") for each in children(site, "elements")]
    return [child(site, side) for side in ("left", "right", "expression") if field(site, side)]


def _is_in_step(uses: Uses, use: Use, changed: set[tuple[Site, tuple[Site, ...]]]) -> bool:
    """Whether an expression has the changed rows too, or no rows at all."""
    if kind(use.site) not in ("List", "Tuple", "Dict") and (use.site, use.calls) in changed:
        return True
    for source in uses.sources(use):
        site = source.site
        if kind(site) in (*_OPERATIONS, "List", "Tuple", "Dict"):
            fits = site == use.site or not variables_in(site)
            fits = fits and all(_is_in_step(uses, source.at(each), changed) for each in _operands(site))
        elif kind(site) == "Call":
            fits = _gives_no_rows(uses, source, changed)
        elif kind(site) == "Attribute":
            fits = attribute_of(site) in _NOT_ROWS - {"shape"} or _is_in_step(
                uses, source.at(root_of(site)), set()
            )
        else:
            is_declared = not is_target(site) or kind(site.parent) in ("AsName", "ImportAlias", "FunctionDef")
            fits = kind(site) in _LITERALS or (kind(site) == "Name" and is_declared)
        if not fits:
            return False
    return True


def _gives_no_rows(uses: Uses, call: Use, changed: set[tuple[Site, tuple[Site, ...]]]) -> bool:
    """A length that was taken before the change no longer holds."""
    name, seen = callee_name(call.site), uses.calls_at(call.site)
    if name == "len":
        return all((each, call.calls) in changed for each in arguments(call.site))
    is_listed = name in ("range", "list", "arange", "linspace", "tolist")
    return name in _WITHOUT_ROWS or not (
        is_listed or not seen or any(_has_rows(each.result) for each in seen)
    )


def _has_rows(value: object) -> bool:
    parts = contents(value) if isinstance(value, Value) else ()
    return any(
        isinstance(each, Bundle) or (isinstance(each, Data) and each.table.grain != "summary")
        for each in parts
    )
