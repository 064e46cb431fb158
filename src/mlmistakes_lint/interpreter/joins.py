"""What is known after branches meet. They join as alternatives, never as a concatenation."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.journal import MISSING
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import Bundle, Const, Data, Either, Items, Number, Selection, Seq, Text
from mlmistakes_lint.values.marks import Alternative
from mlmistakes_lint.values.moment import Moment
from mlmistakes_lint.values.table import Table


def join_all(values: Iterable[Value], at: Moment) -> Value:
    return reduce(lambda first, second: join(first, second, at), values)


def join_slot(first: Any, second: Any, at: Moment) -> Any:
    """Join two states of a variable, an attribute or a field of a mutable value."""
    if first is second or second is MISSING or second is None:
        return first
    if first is MISSING or first is None:
        return second
    if isinstance(first, Value):
        return join(first, second, at)
    if isinstance(first, Table):
        return _join_tables(first, second, at)
    if isinstance(first, Items):
        return _join_items(first, second, at, 0)
    if isinstance(first, Selection):
        return first._replace(without=first.without | second.without, marks=first.marks | second.marks)
    return max(first, second, key=len) if isinstance(first, tuple) else first


def join(first: Value, second: Value, at: Moment, depth: int = 0) -> Value:
    if first is second:
        return first
    if isinstance(first, Data) and isinstance(second, Data):
        table = _join_tables(first.table, second.table, at)
        chosen = first if table.rows == first.table.rows else second
        return Data(table, chosen.kind, chosen.picks)
    if isinstance(first, Const) and isinstance(second, Const):
        same = type(first.value) is type(second.value) and first.value == second.value
        return first if same else Either((first, second))
    if _yields_to(second, first):
        return first
    if _yields_to(first, second):
        return second
    if isinstance(first, Seq) and isinstance(second, Seq) and depth < 3:
        return Seq(_join_items(first.items, second.items, at, depth + 1), first.kind, first.site)
    if isinstance(first, Bundle) and isinstance(second, Bundle):
        return first
    options = [each for value in (first, second) for each in _options(value)]
    return Either(tuple(dict.fromkeys(options))[: bounds.OPTIONS])


def _options(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Either) else (value,)


def _is_scalar(value: Value) -> bool:
    return all(isinstance(each, Const | Number | Text) for each in _options(value))


def _yields_to(value: Value, other: Value) -> bool:
    """Whether `value` is a placeholder, which says less about the data than `other` does."""
    if isinstance(other, Data):
        return _is_scalar(value)
    if _is_scalar(other):
        return False
    if isinstance(value, Const):
        return value.value is None
    # A list that stands against something unknown is no longer known item by item, unless it holds data.
    holds_data = isinstance(other, Seq) and any(isinstance(item, Data) for item in other.items.values)
    return isinstance(value, Data) and value.unknown and (holds_data or not isinstance(other, Seq))


def _join_items(first: Items, second: Items, at: Moment, depth: int) -> Items:
    if first.exact and second.exact and len(first.values) == len(second.values):
        return Items(tuple(join(a, b, at, depth) for a, b in zip(first.values, second.values, strict=True)))
    return Items(tuple(dict.fromkeys(first.values + second.values))[: bounds.ITEMS], exact=False)


def _weight(table: Table) -> tuple[bool, bool, int, int]:
    """How much a table has to tell."""
    cuts = max((sum(not cut.incidental for cut in part.cuts) for part in table.rows), default=0)
    known = any(part.dataset.kind not in ("opaque", "blank") for part in table.rows)
    has_rows = table.grain != "summary" and not table.made_of("blank")
    return has_rows, known, cuts, len(table.columns.marks)


def _join_tables(first: Table, second: Table, at: Moment) -> Table:
    """Of tables with different rows, the one with more to tell goes on, marked as a guess."""
    if first.rows == second.rows:
        order = first.order or second.order
        facts = first.facts | second.facts
        if first.order is not second.order:
            facts |= {Alternative(at)}
        return first._replace(columns=_join_columns(first.columns, second.columns), facts=facts, order=order)
    if _weight(second) > _weight(first):
        first, second = second, first
    if second.grain == "summary" or first.rows.same(second.rows):
        return first.marked(second.columns.marks - first.columns.marks).knowing(*second.facts)
    return first.knowing(Alternative(at))


def _join_columns(first: Columns, second: Columns) -> Columns:
    """A mark of either arm stays, and so does a column that either arm added. One that an arm removed
    is no longer sure."""
    if first is second:
        return first
    if first.single and second.single:
        return Columns.one(_join_column(first.single, second.single), next(iter(first.named)))
    named = {}
    for name in {**first.named, **second.named}:
        mine, theirs = first.named.get(name), second.named.get(name)
        if mine and theirs:
            named[name] = _join_column(mine, theirs)
        elif column := mine or theirs:
            other = second if mine else first
            removed = name in other.dropped or other.rest is None or other.rest.view not in first.views
            named[name] = column._replace(sure=False) if removed else column
    rest = _join_column(first.rest, second.rest) if first.rest and second.rest else first.rest or second.rest
    views = {view: extent for view, extent in first.views.items() if second.views.get(view) == extent}
    return Columns(named, rest, first.dropped | second.dropped, views)


def _join_column(first: Column, second: Column) -> Column:
    if first is second:
        return first
    return first._replace(
        origin=first.origin if first.origin == second.origin else None,
        reads=first.reads | second.reads,
        marks=first.marks | second.marks,
        form=first.form if first.form == second.form else None,
        sure=first.sure and second.sure,
        constant=None,
    )
