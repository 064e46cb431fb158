"""Sorting, shuffling, sampling and repeating rows."""

from collections.abc import Hashable
from itertools import pairwise

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Learned
from mlmistakes_lint.heuristics.naming import is_date, is_date_attribute, taken
from mlmistakes_lint.interpreter.folding import fold, is_number
from mlmistakes_lint.interpreter.records import with_rows_changed
from mlmistakes_lint.interpreter.sets import is_a_set
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.alignment import labelled
from mlmistakes_lint.libraries.dataframes.row_selection import complement, select_rows
from mlmistakes_lint.libraries.dataframes.seeds import draw, seed_of
from mlmistakes_lint.libraries.deriving import (
    along_columns,
    as_data,
    change,
    column_names,
    has_rows,
    marks_of,
    mention,
    own_name,
    result_of,
)
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import NONE, Const, Data, Either, Number, Pick, Seq, Slice, key_of, marks_in
from mlmistakes_lint.values.marks import BY_DATE, Labelled, Ordered, Reordered, Resampled
from mlmistakes_lint.values.moment import Moment
from mlmistakes_lint.values.rows import Rows
from mlmistakes_lint.values.table import Table

_DEFAULT_COUNT = 5
"""Of the rows that `head` and `tail` give."""


def is_time(table: Table, name: Hashable) -> bool:
    """Whether a column places its row in time, by its values or by its name."""
    return not is_date_attribute(name) and (is_date(name) or _holds_dates(table, name))


def _holds_dates(table: Table, name: Hashable) -> bool:
    """A table that is narrowed to one column says nothing of the others."""
    columns = table.columns
    return (name in columns.named or not columns.single) and columns.get(name).dated


def by_time(at: Moment, table: Table, name: Hashable) -> Moment:
    """The moment at which rows are arranged by a column that `is_time`: a guess, if only its name says so."""
    return at if _holds_dates(table, name) else at.assuming(taken(at.site, name, "places each row in time"))


@method("sort_values sort_index sort", Data)
def _sort(walk: Walker, call: Call, data: Data) -> Value | None:
    table = data.table
    if call.name == ".sort" and data.kind != "frame":
        return None
    if call.last_name == "sort_index" and along_columns(call):
        return result_of(walk, call, data, table.having(table.columns.by_name()))
    if not has_rows(table) or table.made_of("made"):  # Column names, say, sorted by their importances.
        table = table.marked(marks_of(table, Learned))
    names = column_names(call.arg(0, "by")) or [own_name(table)]
    mention(walk, table, names, "sort", call.site)
    dates = [name for name in names if name is not None and is_time(table, name)]
    ascending = _ascending(call, names.index(dates[0]) if dates else 0)
    by_index = call.last_name == "sort_index"
    in_time = dates or (by_index and table.marks(Ordered))
    direction = 0 if ascending is None or not in_time else 1 if ascending else -1
    order = None
    if not by_index or direction < 0:
        order = Reordered(call.at, ("sorted", *names, ascending), False, direction)
    table = table._replace(order=order, pieces=() if order else table.pieces)
    if dates:
        at = by_time(call.at, table, dates[0])
        table = table.knowing(Ordered(at, f"sorted by `{dates[0]}`", table.rows, ascending is True))
    return result_of(walk, call, data, table)


def _ascending(call: Call, position: int) -> bool | None:
    """Whether the sort is upwards in one of its keys; None if that is not known."""
    flags = column_names(call.arg(None, "ascending") or Const(True))
    return bool(flags[min(position, len(flags) - 1)]) if flags else None


@method("set_index", Data)
def _set_index(walk: Walker, call: Call, data: Data) -> Value:
    table, key = data.table, call.arg(0, "keys")
    names = column_names(key)
    if names is None:
        table = indexed_by(table, as_data(walk, key, call.site).table, call.at)
        return result_of(walk, call, data, table.having(table.columns.some()))
    mention(walk, table, names, "set_index", call.site)
    if dates := [name for name in names if is_time(table, name)]:
        table = table.knowing(
            Ordered(by_time(call.at, table, dates[0]), f"indexed by `{dates[0]}`", table.rows)
        )
    if call.constant(1, "drop", default=True) is not False:
        table = table.having(table.columns.drop(names))
    return result_of(walk, call, data, table)


def indexed_by(table: Table, index: Table, at: Moment) -> Table:
    table = table.knowing(Labelled(at, afresh=False)) if table.rows.cuts else table
    name = own_name(index)
    index = index.having(Columns.one(index.columns.blended(), name))
    if is_time(index, name):
        return table.knowing(Ordered(by_time(at, index, name), BY_DATE, table.rows))
    return table


def shuffled(table: Table, order: Reordered) -> Table:
    order.moved += tuple(table.rows.datasets)
    return table._replace(order=order, pieces=()) if table.rows else table


def _shuffle_of(call: Call, seed: Hashable) -> Reordered:
    return Reordered(call.at, ("shuffled", seed if seed is not None else object()), random=True)


def _one_or_several(results: list[Data]) -> Value | None:
    """Scikit-learn returns a lone array bare, and several in a list."""
    if not results:
        return None
    return results[0] if len(results) == 1 else Seq.of(results)


@function("sklearn.shuffle")
def _shuffle_together(walk: Walker, call: Call) -> Value | None:
    order = _shuffle_of(call, draw(walk, call))
    inputs = [as_data(walk, arg, call.site) for arg in call.args]
    results = [Data(shuffled(data.table, order), data.kind) for data in inputs]
    return _one_or_several(results)


@function("numpy.shuffle random.shuffle")
def _shuffle_in_place(walk: Walker, call: Call) -> Value:
    target, order = call.arg(0), _shuffle_of(call, draw(walk, call))
    if isinstance(target, Data) and target.table.grain == "row":
        return NONE  # The words of one text, say.
    if isinstance(target, Data):
        change(walk, target, shuffled(target.table, order))
        if target.kind == "mask":
            walk.journal.set(target, "picks", (Pick(order, 1, Split(call.at, "mask", random=True)),))
    elif isinstance(target, Seq):
        for item in target.items.values:
            if isinstance(item, Data) and item.table.grain == "row":
                change(walk, item, shuffled(item.table, order))
        if not target.items.exact:
            walk.journal.set(target, "items", with_rows_changed(target, lambda table: shuffled(table, order)))
    return NONE


def _population(walk: Walker, call: Call, population: Value | None) -> Data:
    """The row numbers up to a length, or the data itself."""
    if isinstance(population, Number | Const) or (isinstance(population, Data) and population.unknown):
        return Data.new(call.site, "positions", "index")
    return as_data(walk, population, call.site)


@function("numpy.permutation torch.randperm")
def _permutation(walk: Walker, call: Call) -> Value:
    data = _population(walk, call, call.arg(0))
    return Data(shuffled(data.table, _shuffle_of(call, draw(walk, call))), data.kind)


def _drawn(call: Call, table: Table, replace: object, key: Hashable) -> Table:
    """A random sample: one side of a split or, with replacement, all rows and repeats of them."""
    if not table.rows:
        return table
    if replace is True:
        few = table.made_of("positions") and is_number(
            call.arg(1 + (call.last_name != "choice"), "size", "k")
        )
        guesses = [Guess(call.site, "enough rows are drawn for many to repeat")] if few else []
        repeats = Resampled(call.at.assuming(*guesses), "drawn with replacement", table.rows)
        return shuffled(table, _shuffle_of(call, seed_of(call))).knowing(repeats)
    split = Split(call.at, "sample", call.last_name, random=True, inputs=[table])
    share = call.constant(None, "frac", "fraction")
    split.share = share if isinstance(share, float) else None
    split.respects = "groups" if _copies_share_labels(table) else None
    return table.holding(table.rows.cut(key, 0, split))


def _copies_share_labels(table: Table) -> bool:
    """It is a bootstrap with its old labels. What a sample leaves is found by those, so it holds no copy of
    a row of the sample."""
    draws = (each for each in table.marks(Resampled) if table.order and each.site == table.order.site)
    return any(all(each.time < drawn.time for each in table.marks(Labelled)) for drawn in draws)


@function("numpy.choice random.sample random.choices")
def _choice(walk: Walker, call: Call) -> Value | None:
    population, size = call.arg(0, "a", "population"), call.arg(1, "size", "k")
    if size is None or (isinstance(population, Seq) and population.kind != "range"):
        return None
    if call.name == "numpy.choice":
        replace = call.constant(2, "replace", default=True)
    else:
        replace = call.name == "random.choices"
    data = _population(walk, call, population)
    if data.table.made_of("made", "aggregate") or (data.kind == "series" and replace is True):
        # Values are made up from those of a list or a column; no rows are drawn.
        return Data.new(call.site, "made", "array")
    return Data(_drawn(call, data.table, replace, object()), data.kind)


@function("numpy.randint numpy.integers torch.randint")
def _randint(walk: Walker, call: Call) -> Value | None:
    ends = [*call.args[:2], *filter(None, [call.arg(None, "high")])]
    if marks := marks_in(*ends):
        return Data.summary(marks)
    up_to_a_length = any(isinstance(end, Number) and isinstance(end.base, Rows) for end in ends)
    if call.arg(2, "size") is None or not up_to_a_length:
        return None
    return Data(_drawn(call, Data.new(call.site, "positions").table, replace=True, key=None), "index")


@function("sklearn.resample")
def _resample(walk: Walker, call: Call) -> Value | None:
    """All arguments get the rows that are drawn from the first."""
    inputs = [as_data(walk, arg, call.site) for arg in call.args]
    if not inputs:
        return None
    drawn = _drawn(call, inputs[0].table, call.constant(None, "replace", default=True), object())
    return _one_or_several([Data(drawn.having(data.table.columns), data.kind) for data in inputs])


@method("sample", Data)
def _sample(walk: Walker, call: Call, data: Data) -> Value | None:
    if (data.kind is None and "frac" not in call.kwargs) or along_columns(call, None):
        return None
    share, replace = call.constant(1, "frac", "fraction"), call.constant(2, "replace", "with_replacement")
    seed = draw(walk, call)
    if share == 1 and replace is not True:
        in_order = (
            "fraction" in call.kwargs and call.constant(None, "shuffle", default=False) is False
        )  # Polars.
        return Data(data.table if in_order else shuffled(data.table, _shuffle_of(call, seed)), data.kind)
    key = ("sample", seed if seed is not None else object(), key_of(call.arg(0, "n", "frac") or NONE))
    table = _drawn(call, data.table, replace, key)
    afresh = call.constant(None, "ignore_index") is True
    return Data(labelled(table, call, afresh=True) if afresh else table, data.kind)


@method("repeat tile", Data)
def _repeat(walk: Walker, call: Call, data: Data) -> Value:
    table = data.table
    down = call.constant(1, "axis") == 0 or data.kind == "index"
    numbering = table.made_of("positions") and not table.rows.cuts
    count = call.arg(0, "repeats", "reps")
    down = down and not (call.last_name == "tile" and isinstance(count, Seq))  # That adds axes in front.
    counts = count.options if isinstance(count, Either) else [count]
    spread = any(isinstance(each, Number) and isinstance(each.base, Rows) for each in counts)  # One to a row.
    if down and has_rows(table) and table.grain == "rows" and not (numbering or spread):
        table = table.knowing(Resampled(call.at, "duplicated", table.rows))
    return Data(table, data.kind)


@method("head tail take skip", Data)
def _ends(walk: Walker, call: Call, data: Data) -> Value:
    count = call.arg(0, "n", "indices") or Const(_DEFAULT_COUNT)
    key: Value = count
    if call.last_name == "tail":
        key = Slice(fold("*", count, Const(-1)) or walk.number(), None)
    elif call.last_name == "skip":
        key = Slice(count, None)
    elif not isinstance(count, Data) or call.last_name == "head":
        key = Slice(None, count)
    return Data(select_rows(walk, data.table, key, call.site), data.kind)


@method("reverse", Data)
def _reverse(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind not in ("frame", "series"):
        return None
    return Data(select_rows(walk, data.table, Slice(None, None, Const(-1)), call.site), data.kind)


@method("truncate", Data)
def _truncate(walk: Walker, call: Call, data: Data) -> Value | None:
    if data.kind not in ("frame", "series") or call.args or along_columns(call, None):
        return None
    key = Slice(call.arg(None, "before"), call.arg(None, "after"))
    return Data(select_rows(walk, data.table, key, call.site), data.kind)


@method("setdiff1d difference symmetric_difference", Data)
def _difference(walk: Walker, call: Call, data: Data) -> Value | None:
    other = call.arg(0)
    if not isinstance(other, Data):
        return None
    return Data(complement(walk, data.table, other.table, call.site), data.kind)


def remaining(walk: Walker, first: Value, second: Value, site: Site) -> Data | None:
    """`set(numbers) - set(drawn)`: the row numbers or labels that were not drawn."""
    if isinstance(first, Data) and isinstance(second, Data) and first.kind == second.kind == "index":
        return (
            Data(complement(walk, first.table, second.table, site), "index")
            if is_a_set(walk, first)
            else None
        )
    return None


@method("split array_split vsplit", Data)
def _split_at(walk: Walker, call: Call, data: Data) -> Value | None:
    points = call.arg(0, "indices_or_sections")
    if call.name.startswith(".") or not isinstance(points, Seq) or along_columns(call, 1) is not False:
        return None
    ends = [None, *points.items.values, None]
    parts = [select_rows(walk, data.table, Slice(*both), call.site) for both in pairwise(ends)]
    return Seq.of(Data(part, data.kind) for part in parts)
