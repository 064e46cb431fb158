"""How the code has removed rows since it loaded a file, in steps that can be repeated on that file."""

from __future__ import annotations

import ast
import operator
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from mlmistakes_lint.datafiles.files import File
from mlmistakes_lint.datafiles.held import held
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import split_of
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.values.columns import Columns
from mlmistakes_lint.values.kinds import Data, Seq
from mlmistakes_lint.values.marks import Resampled, Thinned
from mlmistakes_lint.values.rows import Cut
from mlmistakes_lint.values.sides import NULL, Test
from mlmistakes_lint.values.table import Table

if TYPE_CHECKING:
    import pandas as pd

_NEUTRAL = ("subset", "inplace", "ignore_index")
_DEFAULTS = {"axis": (0, "index"), "how": ("any",), "keep": ("first",)}
_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
_QUERIED = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}


class Unrepeatable(Exception):
    """Rows went, or came, in some other way."""


class Removal(NamedTuple):
    time: int
    names: tuple[Hashable, ...]
    how: str | Test
    """A method's name, or the test of one column that the remaining rows pass."""

    def repeat(self, frame: pd.DataFrame) -> pd.DataFrame:
        names = list(self.names)
        if not isinstance(self.how, Test):
            return (
                frame.drop_duplicates(names) if self.how == "drop_duplicates" else frame.dropna(subset=names)
            )
        column, (symbol, operand) = frame[names[0]], self.how
        if operand == NULL:
            return frame[column.isna() == (symbol == "==")]
        if symbol not in _COMPARISONS:
            return frame[column.isin(operand if isinstance(operand, tuple) else ()) == (symbol == "in")]
        try:
            kept: pd.DataFrame = frame[getattr(operator, _COMPARISONS[symbol])(column, operand)]
        except (TypeError, ValueError) as error:
            raise Unrepeatable from error
        return kept


def removals(flow: Flow, table: Table, file: File, frame: pd.DataFrame) -> list[Removal]:
    """In order. Splits are not among them. Raises `Unrepeatable`."""
    joins = flow.calls(".merge", "pandas.merge", ".merge_asof", "pandas.merge_asof")
    changes = [*table.marks(Resampled), *[call for call in joins if _feeds(call, table)]]
    if any(each.time > file.written for each in changes):
        raise Unrepeatable
    found = list(_dropped(flow, table, file, frame))
    for cut in table.rows.cuts:
        picks = cut.incidental or (cut.split.method == "mask" and cut.split.respects == "unknown")
        if picks and cut not in file.table.rows.cuts:
            for columns, test in _tests(flow, cut):
                names = [name for name, each in held(columns, file, frame).items() if each.form == ()]
                if len(names) != 1 or not _is_literal(test) or len(table.rows) > 1:
                    raise Unrepeatable
                found.append(Removal(cut.split.time, tuple(names), test))
    return sorted(found, key=lambda each: each.time)


def _feeds(call: Call, table: Table) -> bool:
    """The table may come from the call's result."""
    result = call.result.table if isinstance(call.result, Data) else call.table
    takes_effect = call.use == "kept" or call.constant(None, "inplace") is True
    return (
        takes_effect and result is not None and not result.columns.single and result.rows.covers(table.rows)
    )


def _dropped(flow: Flow, table: Table, file: File, frame: pd.DataFrame) -> Iterator[Removal]:
    unexplained = {fact.time for fact in table.marks(Thinned) if fact.time > file.written}
    for call in flow.calls(".dropna", ".drop_nulls", ".drop_duplicates"):
        applies = call.time in unexplained if call.last_name == "drop_duplicates" else _feeds(call, table)
        if call.table is None or not applies or call.time < file.written:
            continue
        unexplained.discard(call.time)
        subset = call.arg(None if call.last_name == "dropna" else 0, "subset")
        if subset is None:
            names = list(held(call.table.columns, file, frame))
        else:
            names = (subset if isinstance(subset, Seq) else Seq.of([subset])).constants() or []
        plain = all(
            call.constant(None, name) in _DEFAULTS.get(name, ()) for name in call.kwargs.keys() - _NEUTRAL
        )
        if not plain or not names or not set(names) <= set(frame):
            raise Unrepeatable
        yield Removal(call.time, tuple(names), call.last_name)
    if unexplained:
        raise Unrepeatable


def _tests(flow: Flow, cut: Cut) -> list[tuple[Columns, Test]]:
    """What a filter asks, each test with its column as it was then."""
    if isinstance(cut.side, Test) and (tested := split_of(cut).inputs) and tested[0].columns.single:
        return [(tested[0].columns, cut.side)]
    query = next((call.table for call in flow.calls(".query") if call.site == cut.split.site), None)
    if query is None or not isinstance(cut.side, str):
        raise Unrepeatable
    try:
        whole = ast.parse(cut.side.strip(), mode="eval").body
        parts = whole.values if isinstance(whole, ast.BoolOp) and isinstance(whole.op, ast.And) else [whole]
        return [_queried(query.columns, part) for part in parts]
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unrepeatable from error


def _queried(columns: Columns, part: ast.expr) -> tuple[Columns, Test]:
    match part:
        case ast.Compare(ast.Name(name), [how], [ast.Constant(value)]) if type(how) in _QUERIED:
            return columns.select([name]), Test(_QUERIED[type(how)], value)
    raise Unrepeatable


def _is_literal(test: Test) -> bool:
    operand = test.operand
    values = operand if test.operator not in _COMPARISONS else (operand,)
    return operand == NULL or (
        isinstance(values, tuple) and all(isinstance(each, str | int | float) for each in values)
    )
