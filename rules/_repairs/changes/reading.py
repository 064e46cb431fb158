"""What a use plainly is: a look, a name of a column, a write to a file, a change in place."""

import re

from mlmistakes_lint.api import Site, Use, Uses, effects
from mlmistakes_lint.sources.syntax import (
    argument,
    call_given,
    call_on,
    callee_name,
    child,
    children,
    inwards,
    is_field,
    is_target,
    keys_of,
    keyword_of,
    kind,
    method_of,
    string_of,
    target_of,
)

from ..offering import is_rebound, present, require

_SHOWING = frozenset("print display pprint str repr format info debug warning write tabulate".split())
_WRITING = frozenset(
    "to_csv to_parquet to_pickle to_excel to_json to_feather to_hdf to_sql save savez savetxt dump".split()
)
_IN_PLACE = ("fit", "partial_fit", "set_", "pop", "insert", "update", "sort", "fill", "resize", "put")
_CHANGING_ARGUMENTS = frozenset("shuffle copyto put place putmask Pipeline make_pipeline".split())
_KEEPING = frozenset("dict update append add extend setdefault insert partial setattr put".split())
_FILE_NAME = re.compile(r"\w\.\w+\Z")
_GROWING = ("append", "extend", "insert", "add", "update")


def is_shown(site: Site) -> bool:
    """Whether all that is done with the value here is to print it, or to leave it as a statement."""
    parent = site.parent
    if parent and kind(parent) == "BinaryOperation":
        return kind(child(parent, "left")) in ("SimpleString", "ConcatenatedString")
    return kind(parent) in ("Expr", "FormattedStringExpression") or callee_name(call_given(site)) in _SHOWING


def strings(uses: Uses, use: Use) -> set[str] | None:
    """The strings that an expression may be or list, if they are all written out."""
    found: set[str] = set()
    for source in uses.sources(use):
        site = source.site
        if kind(site) in ("List", "Tuple") and not source.inside:
            grown = (each.site for each in uses.ends([source]))
            if any(method_of(call_on(each)) in _GROWING or may_change(Use(each)) for each in grown):
                return None
            for item in children(site, "elements"):
                listed = strings(uses, source.at(child(item, "value")))
                if listed is None:
                    return None
                found |= listed
        elif isinstance(text := string_of(site), str):
            found.add(text)
        else:
            return None
    return found


def is_write(call: Site | None) -> bool:
    return callee_name(call) in _WRITING


def require_unread(uses: Uses, call: Use) -> None:
    """Nothing in the project may read the file that a call writes."""
    place = 1 if callee_name(call.site) == "dump" else 0
    path = present(argument(call.site, place, "path", "path_or_buf", "file", "filename"))
    for source in uses.sources(call.at(path)):
        require(all(each.site == path or is_shown(each.site) for each in uses.ends([source])))
        texts = (string_of(each) for each in inwards(source.site))
        names = [each for each in texts if isinstance(each, str) and _FILE_NAME.search(each)]
        require(names and not any(uses.may_be_read(call.site, name) for name in names))


def may_keep(use: Use) -> bool:
    """Whether something that the code does not show may go on holding the object."""
    if name := callee_name(call_given(use.site)):
        return name in _KEEPING or (name[0].isupper() and name not in ("DataFrame", "Series"))
    is_stored = kind(use.site.parent) == "Assign" and kind(target_of(use.site)) not in ("Tuple", "List")
    return is_stored or kind(use.site.parent) in ("Yield", "Lambda", "Param")


def may_change(use: Use, column: object = None) -> bool:
    """Whether the use may alter the object or, if one is given, its column."""
    site = use.site
    if callee_name(call_given(site)) in _CHANGING_ARGUMENTS or is_field(site, "AugAssign", "target"):
        return True
    if site.parent and is_field(site, "Arg", "value") and keyword_of(site.parent) == "out":
        return True
    part = site.parent
    if part and column is not None and is_field(site, "Subscript", "value"):
        key = string_of(keys_of(part)[0])
        if key is not None and key != column:
            return False
    while site.parent and (is_field(site, "Subscript", "value") or is_field(site, "Attribute", "value")):
        if call := call_on(site):
            return _is_in_place(call)
        site = site.parent
        if is_target(site):
            return True
    return False


def _is_in_place(call: Site) -> bool:
    """A copy that is thrown away counts, since another fix may be about to keep it."""
    method = method_of(call) or ""
    if method in effects.REBINDABLE | effects.VALUE_BY_VALUE:
        return kind(call.parent) == "Expr" or argument(call, None, "inplace") is not None
    return method.startswith(_IN_PLACE) or argument(call, None, "inplace") is not None


def require_intact(uses: Uses, name: Site, earlier: Site, later: Site, column: object = None) -> None:
    """A variable that the earlier statement has is the same object at the later one, and as it was."""
    require(not is_rebound(uses, name, earlier, later))
    for end in uses.ends(uses.holders(name)):
        if may_change(end, column):
            require(
                not all(uses.may_run_between(each, earlier, later) for each in (*end.calls[-1:], end.site))
            )
