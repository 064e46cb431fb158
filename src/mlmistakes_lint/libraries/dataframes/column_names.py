"""Lists of column names that are computed from a table: `df.columns`, less some."""

from collections.abc import Callable, Hashable, Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Learned
from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import all_strings, column_names
from mlmistakes_lint.libraries.handlers import ANY, method
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns, Marks, Origin
from mlmistakes_lint.values.kinds import NONE, Const, Data, Names, Selection, Seq, marks_in
from mlmistakes_lint.values.marks import Correlated
from mlmistakes_lint.values.table import of_type


def some(names: Names, *choosers: Value) -> Names:
    """An unknown part of the names, chosen by these values."""
    selection = names.selection
    return Names(selection._replace(extent="some", marks=selection.marks | marks_in(*choosers)))


def without(names: Names, removed: Value | None) -> Names:
    gone = column_names(removed)
    if gone is None:
        return some(names, removed or NONE)
    return Names(names.selection._replace(without=names.selection.without.union(gone)))


def known_names(names: Names) -> list[Hashable] | None:
    columns, gone, extent, _ = names.selection
    if columns is None or columns.rest or extent != "all" or names.one:
        return None
    known = [name for name in columns.named if name not in gone]
    return known if all_strings(known) else None


def name_operation(symbol: str, operands: Sequence[Value]) -> Value | None:
    """A test on names stands for the names that pass it."""
    names = next((each for each in operands if isinstance(each, Names)), None)
    if names is None or any(isinstance(each, Data) and each.kind and each.table.rows for each in operands):
        return None
    other = operands[-1] if operands[0] is names else operands[0]
    if names.selection.columns is None and names.one:  # The type of a column.
        numeric = symbol == "!=" and isinstance(other, Const) and other.value in ("object", "O")
        return Names(Selection(None, extent="numeric" if numeric else "some"))
    if symbol in ("!=", "not in", "-") and operands[0] is names and len(operands) == 2:
        return without(names, other)
    if symbol == "&" and isinstance(other, Names):
        return Names(_in_both(names.selection, other.selection))
    if symbol == "==" and isinstance(other, Const) and not names.one and names.selection.extent == "all":
        return Seq.of([other])
    return some(Names(names.selection._replace(without=frozenset())), other)


def _in_both(mine: Selection, theirs: Selection) -> Selection:
    narrower = theirs.extent if mine.extent == "all" else mine.extent
    extent = narrower if "all" in (mine.extent, theirs.extent) else "some"
    if theirs.columns is not None and theirs.columns is not mine.columns:
        extent = "some"  # What another table holds is not known.
    return Selection(mine.columns, mine.without | theirs.without, extent, mine.marks | theirs.marks)


def filtered(element: Value, conditions: Sequence[Value], fails: Callable[[Value], bool]) -> Value | None:
    """`[name for name in df.columns if ...]`. The names that are known are put to the test one by one."""
    if not isinstance(element, Names):
        return None
    columns = element.selection.columns
    known = [Const(name) for name in (columns.named if columns else ()) if isinstance(name, str)]
    result: Value | None = without(element, Seq.of(filter(fails, known[: bounds.UNROLLED_PASSES])))
    for condition in conditions:
        assert isinstance(result, Names)
        result = name_operation("&", [result, condition]) if isinstance(condition, Names) else some(result)
    assert isinstance(result, Names)
    marks = result.selection.marks | correlation_filters(*conditions)
    return Names(result.selection._replace(marks=marks), result.one)


def correlation_filters(*choosers: Value) -> Marks:
    """Correlations that pick some of the names make a step that has learned from their rows."""
    return frozenset(
        Learned(each.at, "the filter by correlation", "selector", each.rows, supervised=False)
        for each in of_type(marks_in(*choosers), Correlated)
    )


def select(columns: Columns, names: Names) -> Columns:
    """The columns of a table that a list of names picks. The names may be another table's."""
    theirs, gone, extent, marks = names.selection
    if (known := known_names(names)) is not None:
        return columns.select(known).marked(marks)
    if theirs is None or theirs.views.keys().isdisjoint(columns.views):
        extent = "some"
    elif theirs.rest and columns.rest and theirs.rest.view is not columns.rest.view:
        extent = "numeric" if "numeric" in theirs.views.values() and extent == "all" else "some"
    elif theirs.rest and not columns.views.keys() <= theirs.views.keys():
        extent = "some"  # Other tables were joined on, and an unnamed column may be any one's.
    if theirs is not None:
        later = [
            name for name in columns.named if name not in theirs.named and _is_new(columns, name, theirs)
        ]
        gone = gone.union(theirs.dropped - theirs.named.keys(), later if extent != "some" else ())
    kept = columns.drop(gone)
    return (kept if extent == "all" else kept.some(numeric=extent == "numeric")).marked(marks)


def _is_new(columns: Columns, name: Hashable, earlier: Columns) -> bool:
    """The column was made since, or came from another table."""
    column = columns.named[name]
    return column.origin != Origin(name) or column.view not in earlier.views


@method("list tuple set sorted array tolist to_list copy to_numpy unique astype sort_values str", Names)
def _same(walk: Walker, call: Call, names: Names) -> Value:
    return _sorted(names) if call.last_name.startswith("sort") else Names(names.selection, names.one)


def _sorted(names: Names) -> Names:
    columns = names.selection.columns
    return Names(names.selection._replace(columns=columns and columns.by_name()), names.one)


@method("drop difference setdiff1d", Names)
def _drop(walk: Walker, call: Call, names: Names) -> Value:
    return without(names if call.last_name == "drop" else _sorted(names), call.arg(0, "labels"))


@method("remove pop append extend insert", Names)
def _change(walk: Walker, call: Call, names: Names) -> Value:
    changed = without(names, call.arg(0)) if call.name == ".remove" else some(names)
    walk.journal.set(names, "selection", changed.selection)
    return NONE


@method(ANY, Names)
def _other(walk: Walker, call: Call, names: Names) -> Value:
    return Names(some(names, *call.args).selection, names.one)
