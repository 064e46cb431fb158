"""Calls that return a changed copy of a table, and how to keep that copy."""

import re

from mlmistakes_lint.api import Call, Const, Data, Fix, Names, Seq, Site

from .placement import child, function_of, kind_of, receiver_of, surroundings

VALUE_BY_VALUE = frozenset("fillna ffill bfill interpolate replace astype clip round map".split())
"""Their result can be stored back into a column."""

WITH_INPLACE = frozenset(
    """drop dropna drop_duplicates fillna ffill bfill interpolate rename replace set_index reset_index
    sort_values sort_index clip""".split()
)
_REBINDABLE = WITH_INPLACE | {"astype", "round", "assign", "with_columns", "drop_nulls", "fill_null"}
_UNMISTAKABLE = frozenset("dropna fillna drop_duplicates sort_values astype ffill bfill with_columns".split())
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
    plain = isinstance(first, Seq | Names) or (isinstance(first, Const) and isinstance(first.value, str))
    return data.kind in ("frame", "series") and (
        "pandas" in call.site.block.source.code or (plain and call.last_name in ("drop", "set_index"))
    )


def subject_of(call: Call) -> Site | None:
    """The variable, attribute or column that a chain of copying calls starts from."""
    site = receiver_of(call.site)
    while site and kind_of(site) == "Call":
        inner = receiver_of(site)
        site = inner if inner and child(child(site, "func"), "attr").text in _REBINDABLE else None
    return site if kind_of(site) in ("Name", "Attribute", "Subscript") else None


def keeping(call: Call, subject: Site) -> Fix | None:
    """Store the result where it came from, if the rest of the program would then see it."""
    name, direct = call.last_name, subject == receiver_of(call.site)
    assignment = Fix(f"Assign the result to `{subject.brief}`", (call.site.before(f"{subject.text} = "),))
    if name not in _REBINDABLE | VALUE_BY_VALUE or "inplace" in call.kwargs or "\n" in subject.text:
        return None
    if kind_of(subject) != "Name":
        if re.fullmatch(r"self\.\w+", subject.text):
            return assignment
        is_column = isinstance(call.receiver, Data) and call.receiver.owner is not None
        of_a_variable = re.fullmatch(r"(self\.)?\w+", child(subject, "value").text)
        return assignment if direct and is_column and of_a_variable and name in VALUE_BY_VALUE else None
    if _is_a_loop_variable(subject):
        arguments = getattr(call.site.node, "args", ())
        if not (direct and arguments and name in WITH_INPLACE and "polars" not in subject.block.source.code):
            return None
        return Fix("Pass `inplace=True`", (call.site.at(arguments[-1].value).after(", inplace=True"),))
    return assignment if _is_the_scopes_own(subject) else None


def _is_a_loop_variable(name: Site) -> bool:
    targets = (child(each, "target").text for each in surroundings(name) if kind_of(each) == "For")
    return any(name.text in re.findall(r"\w+", target) for target in targets)


def _is_the_scopes_own(name: Site) -> bool:
    """Assigning to a parameter that is not returned, or to a global, would not reach its owner."""
    function = function_of(name)
    if function is None:
        return True
    word, body = re.escape(name.text), child(function, "body").text
    if re.search(rf"\b{word}\b", child(function, "params").text):
        return bool(re.search(rf"^\s*return \(?(\w+, )*{word}(, \w+)*\)?\s*(#|$)", body, re.MULTILINE))
    return bool(re.search(rf"^\s*((\w+, )*{word}(, \w+)* ?=[^=]|global .*\b{word}\b)", body, re.MULTILINE))
