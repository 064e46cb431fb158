"""Calls that return a changed copy of a table, and how to keep that copy."""

import re

from mlmistakes_lint.api import Call, Data, Fix, Names, Seq, Site, naming

from .._repairs.syntax import (
    attribute_of,
    child,
    children,
    kind,
    method_of,
    name_of,
    outwards,
    receiver_of,
    root_of,
)
from .._repairs.variables import is_target, uses
from .placement import enclosing

VALUE_BY_VALUE = frozenset("fillna ffill bfill interpolate replace astype clip round map".split())
"""Their result can be stored back into a column."""

WITH_INPLACE = frozenset(
    """drop dropna drop_duplicates fillna ffill bfill interpolate rename replace set_index reset_index
    sort_values sort_index clip""".split()
)
_REBINDABLE = WITH_INPLACE | {"astype", "round", "assign", "with_columns", "drop_nulls", "fill_null"}
_UNMISTAKABLE = frozenset("dropna fillna drop_duplicates sort_values astype ffill bfill with_columns".split())
_FRAME_WORDS = frozenset(["df", "dataframe"])
_PANDAS_KEYWORDS = frozenset("columns axis to_replace drop".split())


def is_unused_copy(call: Call) -> bool:
    """A method of a table was not told to work in place, and its result goes nowhere."""
    return (
        call.use != "kept"
        and call.constant(None, "inplace", default=False) is False
        and "out" not in call.kwargs
        and is_on_a_table(call)
    )


def is_on_a_table(call: Call) -> bool:
    """Databases, paths, strings and widgets have methods of the same names."""
    data, table = call.receiver, call.table
    if not isinstance(data, Data) or table is None or table.grain != "rows":
        return False
    if call.last_name in _UNMISTAKABLE or not _PANDAS_KEYWORDS.isdisjoint(call.kwargs):
        return True
    if data.kind is None:
        return False
    if not table.made_of("opaque"):
        return data.kind != "array" or call.last_name not in WITH_INPLACE - {"clip"} | {"assign", "merge"}
    first = call.arg(0)
    labels = isinstance(first, Seq | Names) or isinstance(getattr(first, "value", None), str)
    if labels or getattr(first, "kind", None) == "index":
        return data.kind == "frame" or (data.kind == "series" and call.last_name == "replace")
    subject = subject_of(call)
    name = subject and (attribute_of(subject) or name_of(root_of(subject)))
    return data.kind != "array" and not _FRAME_WORDS.isdisjoint(naming.words(name))


def subject_of(call: Call) -> Site | None:
    """The variable, attribute or column that a chain of copying calls starts from."""
    site = receiver_of(call.site) if method_of(call.site) else call.site
    while method_of(site) in _REBINDABLE:
        site = receiver_of(site)
    return site if kind(site) in ("Name", "Attribute", "Subscript") else None


def keeping(call: Call, subject: Site) -> Fix | None:
    """Store the result where it came from, if the rest of the program would then see it."""
    name, direct = call.last_name, subject == receiver_of(call.site)
    assignment = Fix(f"Assign the result to `{subject.brief}`", (call.site.before(f"{subject.text} = "),))
    if name not in _REBINDABLE | VALUE_BY_VALUE or "inplace" in call.kwargs or "\n" in subject.text:
        return None
    if kind(subject) != "Name":
        if re.fullmatch(r"self\.\w+", subject.text):
            return assignment
        is_column = isinstance(call.receiver, Data) and call.receiver.owner is not None
        of_a_variable = re.fullmatch(r"(self\.)?\w+", child(subject, "value").text)
        return assignment if direct and is_column and of_a_variable and name in VALUE_BY_VALUE else None
    if _is_a_loop_variable(subject):
        arguments = children(call.site, "args")
        if not (direct and arguments and name in WITH_INPLACE and "polars" not in subject.block.source.code):
            return None
        return Fix("Pass `inplace=True`", (child(arguments[-1], "value").after(", inplace=True"),))
    return assignment if _is_the_scopes_own(subject) else None


def _is_a_loop_variable(name: Site) -> bool:
    return any(uses(name.text, [child(each, "target") for each in outwards(name) if kind(each) == "For"]))


def _is_the_scopes_own(name: Site) -> bool:
    """Assigning to a parameter that is not returned, or to a global, would not reach its owner."""
    function = enclosing(name, "FunctionDef")
    if function is None:
        return True
    found = list(uses(name.text, [child(function, "body")]))
    if re.search(rf"\b{name.text}\b", child(function, "params").text):
        return any(
            kind(use.statement) == "Return" and kind(use.parent) in ("Return", "Element") for use in found
        )
    return any(map(is_target, found))
