"""Calls that return a changed copy of a table, and how to keep that copy."""

import re

from mlmistakes_lint.api import Call, Data, Fix, Names, Seq, Site, Supposed, effects, purposes

from .._repairs.syntax import (
    child,
    children,
    kind,
    method_of,
    outwards,
    receiver_of,
)
from .._repairs.variables import is_target, uses


def is_unused_copy(call: Call) -> bool:
    """A method of a table was not told to work in place, and its result goes nowhere."""
    return (
        call.use != "kept"
        and call.constant(None, "inplace", default=False) is False
        and "out" not in call.kwargs
        and is_on_a_table(call)
    )


def is_on_a_table(call: Call) -> bool:
    """Whether the receiver is a table, or the call is one that nothing else would take."""
    data, table, name = call.receiver, call.table, call.last_name
    if not isinstance(data, Data) or table is None or table.grain != "rows":
        return False
    if name in effects.OF_TABLES_ALONE or not effects.TABLE_KEYWORDS.isdisjoint(call.kwargs):
        return True
    if data.kind is None or (data.kind == "array" and name in effects.NOT_OF_ARRAYS):
        return False
    if not table.made_of("opaque"):
        return True
    first, subject = call.arg(0), subject_of(call)
    labels = isinstance(first, Seq | Names) or isinstance(getattr(first, "value", None), str)
    only_by_this = any(each.site == call.site for each in data.table.marks(Supposed))
    if (labels or getattr(first, "kind", None) == "index") and not only_by_this:
        return data.kind == "frame" or (data.kind == "series" and name == "replace")
    return data.kind != "array" and subject is not None and purposes.is_called_a_frame(subject)


def subject_of(call: Call) -> Site | None:
    """The variable, attribute or column that a chain of copying calls starts from."""
    site = receiver_of(call.site) if method_of(call.site) else call.site
    while method_of(site) in effects.REBINDABLE:
        site = receiver_of(site)
    return site if kind(site) in ("Name", "Attribute", "Subscript") else None


def keeping(call: Call, subject: Site) -> Fix | None:
    """Store the result where it came from, if the rest of the program would then see it."""
    name, direct = call.last_name, subject == receiver_of(call.site)
    assignment = Fix(f"Assign the result to `{subject.brief}`", (call.site.before(f"{subject.text} = "),))
    if (
        name not in effects.REBINDABLE | effects.VALUE_BY_VALUE
        or "inplace" in call.kwargs
        or "\n" in subject.text
    ):
        return None
    if kind(subject) != "Name":
        if re.fullmatch(r"self\.\w+", subject.text):
            return assignment
        is_column = isinstance(call.receiver, Data) and call.receiver.owner is not None
        of_a_variable = re.fullmatch(r"(self\.)?\w+", child(subject, "value").text)
        return (
            assignment if direct and is_column and of_a_variable and name in effects.VALUE_BY_VALUE else None
        )
    if _is_a_loop_variable(subject):
        arguments = children(call.site, "args")
        if not (
            direct
            and arguments
            and name in effects.WITH_INPLACE
            and "polars" not in subject.block.source.code
        ):
            return None
        return Fix("Pass `inplace=True`", (child(arguments[-1], "value").after(", inplace=True"),))
    return assignment if _is_the_scopes_own(subject) else None


def _is_a_loop_variable(name: Site) -> bool:
    return any(uses(name.text, [child(each, "target") for each in outwards(name) if kind(each) == "For"]))


def _is_the_scopes_own(name: Site) -> bool:
    """Assigning to a parameter that is not returned, or to a global, would not reach its owner."""
    function = next((each for each in outwards(name) if kind(each) == "FunctionDef"), None)
    if function is None:
        return True
    found = list(uses(name.text, [child(function, "body")]))
    if re.search(rf"\b{name.text}\b", child(function, "params").text):
        return any(
            kind(use.statement) == "Return" and kind(use.parent) in ("Return", "Element") for use in found
        )
    return any(map(is_target, found))
