"""Lags, windows and fills along time."""

from dataclasses import dataclass
from itertools import accumulate

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import along_columns, as_data, only, result_of
from mlmistakes_lint.libraries.dialects import replay
from mlmistakes_lint.libraries.handlers import ANY, function, method, things
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import Bundle, Const, Data, Items, Number, Seq
from mlmistakes_lint.values.marks import Ordered, Windowed
from mlmistakes_lint.values.table import Table

_FORWARD_WINDOW = "pandas.FixedForwardWindowIndexer"
things(_FORWARD_WINDOW)


@dataclass(eq=False)
class Rolling(Value):
    """A window that is waiting for its statistic."""

    result: Data


def _as_series(call: Call, table: Table, why: str) -> Table:
    if table.grain != "rows" or along_columns(call, None):
        return table
    return table.knowing(Ordered(call.at, why, table.rows, in_order=True))


def _with_neighbours(table: Table, mark: Windowed) -> Table:
    """Each value is computed from its own row and others."""

    def change(column: Column) -> Column:
        return Column(reads=column.inputs, marks=column.marks | {mark}, form=None, sure=column.sure)

    return table.having(table.columns.map(change)._replace(views={}))


def _newest_first(table: Table) -> bool:
    """Then the rows above each one are its future."""
    return table.order is not None and table.order.direction < 0


def _window_mark(call: Call, table: Table, what: str, *, below: bool) -> Windowed:
    """A window over the rows `below` each one, or else over those above it."""
    flipped = _newest_first(table) and "freq" not in call.kwargs
    return Windowed(call.at, f"{what} on rows that are newest first" if flipped else what, below != flipped)


def _is_negative(periods: Value | None) -> bool:
    if isinstance(periods, Seq):
        return any(map(_is_negative, periods.parts()))
    if isinstance(periods, Number):
        return periods.scale < 0
    return isinstance(periods, Const) and is_number(periods) and periods.value < 0


@method("shift", Data)
def _shift(walk: Walker, call: Call, data: Data) -> Value:
    periods = call.arg(0, "periods", "n")
    if isinstance(periods, Const) and periods.value == 0:
        return Data(data.table, data.kind)
    negative = _is_negative(periods)
    mark = _window_mark(call, data.table, "a negative `shift`" if negative else "a lag", below=negative)
    columns = data.table.columns.renewed(mark)
    if not mark.ahead:  # A lag may take back what an earlier window looked ahead.
        columns = columns.map(_without_windows)
    table = data.table.having(columns.marked(frozenset([mark])))
    return Data(_as_series(call, table, "shifted in time"), data.kind)


def _without_windows(column: Column) -> Column:
    return column._replace(marks=column.marks - only(column.marks, Windowed))


@function("numpy.roll")
def _roll(walk: Walker, call: Call) -> Value | None:
    """On a column of a series it is a shift. An image, say, is rolled for other ends."""
    data, periods = call.arg(0, "a"), call.arg(1, "shift")
    if not (isinstance(data, Data) and periods and data.table.columns.single and data.table.marks(Ordered)):
        return None
    shifted = replay(walk, call.site, data, "shift", periods) if data.table.grain == "rows" else None
    return Data(shifted.table, "array") if isinstance(shifted, Data) else None


@method("diff pct_change", Data)
def _difference(walk: Walker, call: Call, data: Data) -> Value:
    if call.name not in (".diff", ".pct_change"):  # `np.diff` says nothing of time.
        return Data(data.table.having(data.table.columns.map(Column.anonymous)), data.kind)
    negative = _is_negative(call.arg(0, "periods", "n"))
    what = f"`{call.last_name}`{' with a negative period' if negative else ''}"
    table = _with_neighbours(data.table, _window_mark(call, data.table, what, below=negative))
    return Data(_as_series(call, table, "differenced in time"), data.kind)


@method("rolling ewm expanding", Data)
def _window(walk: Walker, call: Call, data: Data) -> Value:
    # A table of statistics by day of the year, say, is no series.
    in_time = not data.table.made_of("aggregate") or bool(data.table.marks(Ordered))
    if call.last_name == "rolling" and call.constant(2, "center") is True:
        mark = Windowed(call.at, "a centred window", in_time)
    else:
        forward = isinstance(window := call.arg(0, "window"), Thing) and window.name == _FORWARD_WINDOW
        mark = _window_mark(call, data.table, "a forward window" if forward else "a window", below=forward)
    if call.constant(None, "closed") in ("left", "neither"):
        table = data.table.having(data.table.columns.renewed(mark))
        table = table.marked(frozenset([mark])) if mark.ahead else table
    else:
        table = _with_neighbours(data.table, mark)
    return Rolling(Data(_as_series(call, table, "averaged over a moving window"), data.kind))


@method(ANY, Rolling)
def _window_statistic(walk: Walker, call: Call, rolling: Rolling) -> Value:
    return Data(rolling.result.table, rolling.result.kind)


@method("cumsum cumprod cummax cummin cum_sum cum_count", Data)
def _running(walk: Walker, call: Call, data: Data) -> Value:
    reverse = call.constant(None, "reverse") is True
    mark = _window_mark(call, data.table, f"a {'reversed ' if reverse else ''}running total", below=reverse)
    return Data(_with_neighbours(data.table, mark), data.kind)


@function("numpy.cumsum")
def _running_shares(walk: Walker, call: Call) -> Value | None:
    """Shares that are written out become the boundaries of a split."""
    given = call.arg(0, "a")
    if not isinstance(given, Seq) or not all(map(is_number, given.parts())):
        return None
    shares = given.constants()
    return Seq(Items(tuple(map(Const, accumulate(shares)))), "array", call.site) if shares else None


@method("cumcount ngroup", Data)
def _numbering(walk: Walker, call: Call, data: Data) -> Value:
    return Data(data.table.having(Columns.one(Column())), "series")


@method("ffill", Data)
def _fill_forwards(walk: Walker, call: Call, data: Data) -> Value:
    mark = _window_mark(call, data.table, "a forward fill", below=False)
    return result_of(walk, call, data, data.table.marked(frozenset([mark])))


@method("bfill backfill interpolate interpolate_by nearest", Data)
def fill_along_rows(walk: Walker, call: Call, data: Data) -> Value:
    """Filling what a lag or a forward fill left empty touches only the first rows."""
    table, interpolates = data.table, call.last_name in ("interpolate", "interpolate_by", "nearest")
    how = call.constant(int(call.last_name in ("fillna", "asfreq", "reindex")), "method")
    if how in ("pad", "ffill", "zero", "previous"):
        return _fill_forwards(walk, call, data)
    resizes = call.name.startswith("torch.")
    if not (resizes or along_columns(call, None)):
        mark = _window_mark(call, table, "a backward fill", below=True)
        if interpolates or how == "nearest":
            mark = Windowed(call.at, "interpolation", ahead=True)
        mark.fills = True

        def filled(column: Column) -> Column:
            return (
                column
                if only(column.marks, Windowed) and not interpolates
                else column.marked(frozenset([mark]))
            )

        table = table.having(table.columns.map(filled))
    return result_of(walk, call, data, table)


@function("numpy.sliding_window_view keras.TimeseriesGenerator keras.timeseries_dataset_from_array")
def _windows(walk: Walker, call: Call) -> Value:
    table = as_data(walk, call.arg(0, "data", "x"), call.site).table
    fact = Ordered(call.at, "cut into sliding windows", table.rows, in_order=True)
    windows = Data(table.having(table.columns.renewed(fact)).knowing(fact), "array")
    targets = call.arg(1, "targets") if call.name.startswith("keras.") else None
    return Bundle((windows, as_data(walk, targets, call.site))) if targets else windows
