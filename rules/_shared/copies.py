"""Calls that return a changed copy of a table."""

from mlmistakes_lint.api import Call, Data, Names, Seq, Site, Supposed, effects, load_of, purposes
from mlmistakes_lint.sources.syntax import (
    kind,
    method_of,
    receiver_of,
)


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
    if not isinstance(data, Data) or table is None:
        return False
    if name in effects.OF_TABLES_ALONE or not effects.TABLE_KEYWORDS.isdisjoint(call.kwargs):
        may_be_whole = table.grain == "row" and table.made_of("opaque") and bool(call.at.basis)
        return table.grain == "rows" or may_be_whole  # As an item of an unknown list or dict may.
    if table.grain != "rows" or data.kind is None or (data.kind == "array" and name in effects.NOT_OF_ARRAYS):
        return False
    if not table.made_of("opaque"):
        return True
    first, subject = call.arg(0), subject_of(call)
    labels = isinstance(first, Seq | Names) or isinstance(getattr(first, "value", None), str)
    only_by_this = any(each.site == call.site for each in data.table.marks(Supposed))
    if (labels or getattr(first, "kind", None) == "index") and not only_by_this:
        return data.kind == "frame" or (data.kind == "series" and name == "replace")
    return data.kind != "array" and subject is not None and purposes.is_called_a_frame(subject)


def is_on_pandas(call: Call) -> bool:
    """Whether the receiver is a frame whose rows pandas has loaded."""
    loads = [load_of(dataset) for dataset in call.table.rows.datasets] if call.table else []
    of_pandas = bool(loads) and all(load and load.name.startswith("pandas.") for load in loads)
    return of_pandas and isinstance(call.receiver, Data) and call.receiver.kind == "frame"


def subject_of(call: Call) -> Site | None:
    """The variable, attribute or column that a chain of copying calls starts from."""
    site = receiver_of(call.site) if method_of(call.site) else call.site
    while method_of(site) in effects.REBINDABLE:
        site = receiver_of(site)
    return site if kind(site) in ("Name", "Attribute", "Subscript") else None
