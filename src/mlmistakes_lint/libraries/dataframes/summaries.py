"""Statistics and other summaries of rows."""

from collections.abc import Hashable
from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Choice, Learned, Prediction, Score
from mlmistakes_lint.interpreter.carried import may_be_renewed
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.arithmetic import hardened, note_choice
from mlmistakes_lint.libraries.dataframes.column_names import correlation_filters
from mlmistakes_lint.libraries.dataframes.row_selection import filtered
from mlmistakes_lint.libraries.deriving import (
    along_columns,
    column_names,
    derived,
    has_rows,
    marks_of,
    mention,
    only,
    own_name,
)
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.tables import operations
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Marks
from mlmistakes_lint.values.kinds import Const, Data, Number, Seq, key_of, marks_in
from mlmistakes_lint.values.marks import Assigned, Correlated, Statistic, Supposed
from mlmistakes_lint.values.rows import Dataset, Rows
from mlmistakes_lint.values.table import Table, of_type

_SPREADS = ("std", "quantile", "percentile", "mad", "iqr")


class DistinctValues(dict[Value | None, Table]):
    """The table that each result of `unique` was taken from."""


def _sum_up(walk: Walker, table: Table) -> None:
    """Summing errors up is what makes them a score."""
    for score in of_type(table.columns.marks, Score):
        if not score.summed_up:
            score.summed_up = True
            walk.record(score)


def inherited(walk: Walker, table: Table) -> Marks:
    """What a summary keeps of the marks of its rows."""
    _sum_up(walk, table)
    marks = table.columns.marks
    if has_rows(table) and not table.made_of("made") and not table.columns.single:
        return only(marks, Score, Choice)
    return marks - only(marks, Prediction, Assigned)


def statistic(walk: Walker, table: Table, name: str, site: Site, by: tuple[Hashable, ...] = ()) -> Statistic:
    """That of the one group that a loop has picked is a statistic by group too."""
    at = walk.at(site)
    return Statistic(at, name, table.rows, (*by, *table.rows.one_group(at)))


def _within_rows(data: Data) -> Data:
    column = data.table.columns.blended()
    inputs = column.inputs if column.sure else frozenset()
    return derived(data, Columns.one(Column(reads=inputs, marks=column.marks, form=None)))


@method(operations.STATISTICS, Data)
def _statistic(walk: Walker, call: Call, data: Data) -> Value:
    table, name = data.table, call.last_name.removeprefix("nan").removeprefix("reduce_")
    listed = table.made_of("made", "opaque") and not table.marks(Prediction)
    if name in ("max", "min") and (listed or not has_rows(table)):
        table = table.marked(note_choice(walk, "best", table, call.site))
    position = None if call.name.startswith("builtins.") else int(name in ("quantile", "percentile", "norm"))
    across = along_columns(call, position)
    if name == "sum" and across and (scores := table.marks(Score)) and all(each.is_matrix for each in scores):
        return Data.summary()  # The rows of a confusion matrix add up to the sizes of the classes.
    of_errors = not across and any(each.metric == "by hand" for each in table.marks(Score))
    is_within_rows = table.rows and (across or table.grain == "row")
    if name in _SPREADS and (of_errors or (table.marks(Prediction) and not is_within_rows)):
        return Data.summary()  # How far the errors scatter is a threshold or an interval, not a score.
    if is_within_rows:
        result = _within_rows(data)
        if name == "max" and across and table.marks(Prediction) and call.name != "numpy.max":
            # PyTorch gives the largest values and their positions, which are labels.
            return Seq.of([result, Data(hardened(walk, result.table, call.site), "array")])
        _sum_up(walk, table)
        return result
    marks = inherited(walk, table)
    if has_rows(table) and across is not None and not table.made_of("positions") and data.kind != "mask":
        mention(walk, table, [own_name(table)], name, call.site)
        if not table.marks(Prediction) and not table.marks(Score):
            mark = statistic(walk, table, name, call.site)
            mark.of_columns = data.kind in ("frame", "series") and not table.marks(Supposed)
            marks |= {mark}
    return Data.summary(marks)


@method("agg aggregate", Data)
def _named_statistics(walk: Walker, call: Call, data: Data) -> Value | None:
    """The first of those that it is given by name stands for all."""
    names = column_names(call.arg(0, "func")) or []
    if data.kind is None or not names or not operations.STATISTICS.issuperset(names):
        return None
    return _statistic(walk, replace(call, name=f".{names[0]}", args=call.args[1:]), data)


@method(operations.COUNTS, Data)
def _count(walk: Walker, call: Call, data: Data) -> Value | None:
    table, name = data.table, call.last_name
    if name in ("len", "size"):
        first = name == "len" or call.constant(0) == 0
        return Number(table.rows or data) if first and table.grain != "row" else walk.number()
    mention(walk, table, [own_name(table)], name, call.site)
    if name in ("value_counts", "Counter") and has_rows(table) and table.grain == "rows":
        marks = inherited(walk, table) | {statistic(walk, table, "counts", call.site, (own_name(table),))}
        rows = Rows.of(Dataset(call.site, "aggregate"))
        return Data(Table(rows, Columns({}, Column(marks=marks))), "series")
    return Data.summary(inherited(walk, table))


@method(operations.DESCRIPTIONS, Data)
def _description(walk: Walker, call: Call, data: Data) -> Value:
    mention(walk, data.table, [own_name(data.table)], call.last_name, call.site)
    marks = only(inherited(walk, data.table), Score)
    if call.last_name == "describe" and has_rows(data.table) and not marks:
        marks |= {statistic(walk, data.table, "describe", call.site)}
    if call.last_name in ("corr", "corrwith") and data.kind and has_rows(data.table):
        marks |= {Correlated(walk.at(call.site), data.table.rows)}
    return Data.summary(marks)


@method(operations.RANKINGS, Data)
def _ranking(walk: Walker, call: Call, data: Data) -> Value:
    table = data.table
    if table.marks(Prediction) and has_rows(table) and not table.marks(Score):
        return Data(hardened(walk, table, call.site), "array")
    if call.last_name != "sorted":  # A ranking that is only shown chooses nothing.
        note_choice(walk, "best", table, call.site)
    if call.last_name in ("nlargest", "nsmallest") and has_rows(table):
        table = filtered(walk, table, (call.last_name, *map(key_of, call.arguments)), call.site)
    elif call.last_name in ("nlargest", "nsmallest"):
        table = table.marked(correlation_filters(data))
    elif along_columns(call) and has_rows(table):
        table = table.having(Columns.one(table.columns.blended()))
        return Data(
            hardened(walk, table, call.site, surely=True) if call.last_name == "argmax" else table, "array"
        )
    if call.last_name in ("sorted", "nlargest", "nsmallest") or not has_rows(table):
        return Data(table._replace(pieces=()), data.kind)
    return Data.summary(only(table.columns.marks, Score, Learned))


@method("unique set", Data)
def _unique(walk: Walker, call: Call, data: Data) -> Value:
    table = data.table
    mention(walk, table, [own_name(table)], "unique", call.site)
    if data.kind == "index":
        return Data(table, "index")
    values = Data.new(call.site, "aggregate", "array")
    if not has_rows(table):
        values.table = values.table.marked(marks_of(table, Learned))
    walk.state(DistinctValues)[values] = table
    return values


def extreme(walk: Walker, call: Call) -> Value:
    """Python's `max(a, b)` or `min(a, b)`: one of its arguments, and a choice if they are scores."""
    data = [arg for arg in call.args if isinstance(arg, Data) and not arg.unknown]
    if not data:
        return next((arg for arg in call.args if isinstance(arg, Number)), walk.number())
    table = data[0].table.marked(marks_in(*data))
    nodes = [arg.value for arg in getattr(call.site.node, "args", ())]
    fixed = (
        type(node).__name__ in ("Integer", "Float")
        or (isinstance(arg, Const) and not may_be_renewed(walk, node))
        for arg, node in zip(call.args, nodes, strict=False)
    )
    if not any(fixed):  # `max(count, 1)` only sets a floor.
        table = table.marked(note_choice(walk, "best", table, call.site))
    return Data(table, data[0].kind)
