"""What is known where paths meet: each value under the guard of its path or, past a bound, nothing."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from operator import length_hint
from typing import Any

from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import NO_MARKS, Column, Columns, Transform, unknown_form
from mlmistakes_lint.values.configured import Default
from mlmistakes_lint.values.kinds import Bundle, Const, Data, Either, Items, Number, Selection, Seq, Text
from mlmistakes_lint.values.marks import Reordered
from mlmistakes_lint.values.moment import Moment
from mlmistakes_lint.values.paths import Guard, Knowledge, Versions, any_of, cases, exclusive, possible
from mlmistakes_lint.values.rows import Cut, Dataset, Part, Parting, Rows
from mlmistakes_lint.values.sides import Interval
from mlmistakes_lint.values.table import Table
from mlmistakes_lint.values.tensors import PLAIN, Tensor

MOST_OPTIONS = 8
MOST_TABLES = 4
"""Whatever is done to a table is done once for each thing that it may be, so this bound is the lower."""
MOST_VERSIONS = 32
"""Of the fits that an estimator may have had last."""
BRANCHED = "its rows depend on a branch"
"""Why rows are lost where what shaped their columns is not."""
KEPT = "kept by a branch"
"""The name of a step that surely keeps some of the rows that it gets, though a branch decides which."""
_DEEPEST = 3

Option = tuple[Guard, Value]
Case = tuple[Guard, Data]


def join(options: Iterable[Option], at: Moment, depth: int = 0) -> Value:
    """The value that is each of these on the path of its guard."""
    found: list[Option] = _distinct(_flattened(options))
    if len(found) == 1:
        return found[0][1]
    values = [value for _, value in found]
    if depth < _DEEPEST and len(lists := [each for each in values if isinstance(each, Seq)]) == len(found):
        items = _join_items(
            [(g, each.items) for (g, _), each in zip(found, lists, strict=True)], at, depth + 1
        )
        return Seq(items, lists[0].kind, lists[0].site)
    if any(isinstance(value, Data) for value in values):
        found = _fewer_tables(found, at)
    if len(bundles := [each for each in values if isinstance(each, Bundle)]) > MOST_TABLES:
        width = max(len(each.fields) for each in bundles)
        fields = [[each.fields[n] for each in bundles if n < len(each.fields)] for n in range(width)]
        if all(each.table.rows.same(fields[0][0].table.rows) for each in fields[0]):
            return Bundle(tuple(as_one(options, at) for options in fields))
        table = _widened(values, at).table
        return Bundle(tuple(Data(table, "array") for _ in fields))
    if len(found) == 1:
        return found[0][1]
    guards, kept = tuple([guard for guard, _ in found]), tuple([value for _, value in found])
    tables = len([value for value in kept if isinstance(value, Data)])
    if len(found) > MOST_OPTIONS or tables > MOST_TABLES:
        return _widened(values, at)
    return Either(kept, exclusive(guards) if tables else guards)


def join_any(values: Sequence[Value], at: Moment) -> Value:
    """Any one of these, by a choice whose condition is not known."""
    return values[0] if len(values) == 1 else join(zip(cases(len(values)), values, strict=True), at)


def as_one(options: Sequence[Data], at: Moment) -> Data:
    """One table for all that something may be, where they cannot be followed one by one."""
    if len(options) == 1:
        return options[0]
    kinds = {data.kind for data in options}
    table = reduce(lambda mine, theirs: _join_tables(mine, theirs, at), (data.table for data in options))
    tensor = _join_tensors([data.tensor for data in options])
    return Data(table, kinds.pop() if len(kinds) == 1 else None, tensor=tensor)


def _join_tensors(tensors: Sequence[Tensor]) -> Tensor:
    """The facts that all of them share."""
    if tensors.count(tensors[0]) == len(tensors):
        return tensors[0]
    shared = (
        each[0] if len(set(each)) == 1 else unknown for unknown, *each in zip(PLAIN, *tensors, strict=True)
    )
    return Tensor._make(shared)


def join_states(states: Sequence[tuple[Guard, Any]], at: Moment) -> Any:
    """Join the states of a variable, an attribute or a field of a mutable value."""
    first = states[0][1]
    if all(state is first for _, state in states):
        return first
    if isinstance(first, Value):
        return join(states, at)
    if isinstance(first, Versions):
        return Versions(
            _distinct((g + inner, item) for g, old in states for inner, item in old)[-MOST_VERSIONS:]
        )
    if isinstance(first, Table):
        return reduce(lambda mine, theirs: _join_tables(mine, theirs, at), (table for _, table in states))
    if isinstance(first, Tensor):
        return _join_tensors([tensor for _, tensor in states])
    if isinstance(first, Items):
        return _join_items(states, at, 0)
    if isinstance(first, Selection):
        without = frozenset().union(*[state.without for _, state in states])
        return first._replace(without=without, marks=NO_MARKS.union(*[state.marks for _, state in states]))
    if all(type(state) is tuple and len(state) == 1 and isinstance(state[0], Value) for _, state in states):
        return (join([(guard, state[0]) for guard, state in states], at),)  # The model that a search chose.
    # What is left is a kind or a place that some path found out, or layers that some path added.
    return max((state for _, state in states), key=lambda each: length_hint(each, bool(each)))


def _flattened(options: Iterable[Option]) -> list[Option]:
    found: list[Option] = []
    for guard, value in options:
        if isinstance(value, Either):
            known = Knowledge(guard)
            inner = [each for each in value.guarded() if known.allows(each[0])] or value.guarded()
            found += [(tuple(dict.fromkeys(own + guard)), option) for own, option in inner]
        else:
            found.append((guard, value))
    return found


def _distinct(options: Iterable[tuple[Guard, Any]]) -> list[tuple[Guard, Any]]:
    groups: dict[Hashable, tuple[list[Guard], Any]] = {}
    for guard, value in options:
        key: Any = (type(value.value), value.value) if isinstance(value, Const) else value
        key = value.setting if type(value) is Default else key
        groups.setdefault(key, ([], value))[0].append(guard)
    return [(any_of(guards), value) for guards, value in groups.values()]


def _join_items(states: Sequence[tuple[Guard, Items]], at: Moment, depth: int) -> Items:
    size = len(states[0][1].values)
    if all(items.exact and len(items.values) == size for _, items in states):
        return Items(tuple(join([(g, each.values[n]) for g, each in states], at, depth) for n in range(size)))
    values = dict.fromkeys(value for _, items in states for value in items.values)
    return Items(tuple(values), exact=False).bounded()


def _fewer_tables(options: list[Option], at: Moment) -> list[Option]:
    """Leave out placeholders, and make one table of those that need not be told apart."""
    tables = [(guard, value) for guard, value in options if isinstance(value, Data)]
    others = [(guard, value) for guard, value in options if not isinstance(value, Data)]
    tables = [each for each in tables if not each[1].table.made_of("blank")] or tables[:1]
    if all(data.unknown or not data.table.rows for _, data in tables):
        others = [each for each in others if not isinstance(each[1], Const | Number | Text)]
    crowded = len(tables) > MOST_TABLES
    kept = _merged(
        tables, at, lambda a, b: _are_as_one(a, b) or (crowded and a[1].table.rows == b[1].table.rows)
    )
    if len(kept) > MOST_TABLES:
        kept = _merged(kept, at, lambda a, b: _differ_by_draws(a[1].table, b[1].table))
    return [*kept, *others]


def _differ_by_draws(first: Table, second: Table) -> bool:
    """They are of one dataset and on the same sides of its splits, so they keep the history they share."""
    mine, theirs = first.rows, second.rows
    if len(mine.datasets) != 1 or mine.datasets != theirs.datasets or first.grain != second.grain:
        return False
    are_one_side = any(cut.deliberate for cut in set(mine.cuts) & set(theirs.cuts))
    unshared = set(mine.cuts) ^ set(theirs.cuts)
    return all(_draws(cut.split) or (are_one_side and _trims(cut)) for cut in unshared)


def _draws(split: Parting) -> bool:
    return split.method in ("sample", "derived") or (split.method, split.respects) == ("mask", "unknown")


def _trims(cut: Cut) -> bool:
    """It filters the rows, or keeps the first few."""
    return cut.split.method == "filter" or (isinstance(cut.side, Interval) and cut.side.start is None)


def _merged(tables: list[Case], at: Moment, alike: Callable[[Case, Case], bool]) -> list[Case]:
    kept: list[Case] = []
    for guard, data in tables:
        for index, (known, other) in enumerate(kept):
            if alike((known, other), (guard, data)):
                both = as_one([other, data], at)
                both.picks = other.picks if other.picks == data.picks else ()
                kept[index] = any_of([known, guard]), both
                break
        else:
            kept.append((guard, data))
    return kept


def _are_as_one(first: Case, second: Case) -> bool:
    """Whether one table can stand for both: what tells them apart is then known by its own guard."""
    mine, theirs = first[1].table, second[1].table
    if _says_nothing(first[1]) and _says_nothing(second[1]):
        return True
    if {mine.grain, theirs.grain} == {"row", "summary"}:
        return True  # A row's own value, or a statistic in its place.
    if mine.rows != theirs.rows or mine.grain != theirs.grain or first[1].picks != second[1].picks:
        return False
    a, b = mine.columns, theirs.columns
    if (a.dropped, a.views, a.named.keys()) != (b.dropped, b.views, b.named.keys()) or (
        first[1].kind != second[1].kind
    ):
        return False
    ours, others = (
        each.columns.marks.union(each.facts, filter(None, [each.order])) for each in (mine, theirs)
    )
    return not any(possible(mark.at.when, second[0]) for mark in ours - others) and not any(
        possible(mark.at.when, first[0]) for mark in others - ours
    )


def _says_nothing(data: Data) -> bool:
    """It is a number, or something unknown that not even a name says anything about."""
    return not data.table.rows or (data.unknown and data.table.rows[0].dataset.role is None)


def _widened(values: Sequence[Value], at: Moment) -> Data:
    return Data.lost(at.site, f"the code chooses among {len(values)} values, too many to follow")


def _join_tables(first: Table, second: Table, at: Moment) -> Table:
    """One table for both. It has the marks of either, and is sure only of what they share."""
    if first is second:
        return first
    facts = first.facts | second.facts
    if not (first.rows and second.rows) or first.made_of("blank") != second.made_of("blank"):
        first, second = sorted((first, second), key=lambda each: (not each.rows, each.made_of("blank")))
        return first.marked(second.columns.marks - first.columns.marks)._replace(facts=facts)
    columns = _join_columns(first.columns, second.columns, at)
    pieces = first.pieces if first.pieces is second.pieces else ()
    rows = _join_rows(first.rows, second.rows, at)
    return Table(rows, columns, facts, _join_orders(first.order, second.order, at), first.grain, pieces)


def _join_rows(first: Rows, second: Rows, at: Moment) -> Rows:
    """Some of the rows that both were cut from; unknown ones if there are none such."""
    if first == second:
        return first
    if first.same(second) and len(first.cuts) != len(second.cuts):
        return min(first, second, key=lambda rows: len(rows.cuts))  # The other only has more filters.
    if first.datasets != second.datasets or len(first.datasets) > 1:
        return Rows.of(Dataset(at.site, "opaque", lost=BRANCHED))
    in_all = set(first[0].cuts).intersection(*[part.cuts for part in (*first, *second)])
    shared = tuple(filter(in_all.__contains__, first[0].cuts))
    whole = Rows([Part(first[0].dataset, shared)])
    if whole.same(first) and whole.same(second):
        return whole
    kept = whole.derived(at, "which rows a branch keeps")
    unshared = (cut.split for cut in (*first.cuts, *second.cuts) if cut not in in_all)
    if all(each.method != "derived" or each.name == KEPT for each in unshared):
        for cut in set(kept.cuts) - in_all:
            cut.split.name = KEPT
    return kept


def _join_orders(first: Reordered | None, second: Reordered | None, at: Moment) -> Reordered | None:
    """An order that only one path made is known by its own guard."""
    if first is None or second is None or first is second:
        return first or second
    return Reordered(at, frozenset([first.key, second.key]), first.random and second.random)


def _join_columns(first: Columns, second: Columns, at: Moment) -> Columns:
    """A mark of either path stays, and so does a column that either added. One that a path removed is no
    longer sure."""
    if first is second:
        return first
    if first.single and second.single:
        name = next(iter(first.named)) if first.named.keys() == second.named.keys() else None
        return Columns.one(_join_column(first.single, second.single, at), name)
    named = {}
    for name in {**first.named, **second.named}:
        mine, theirs = first.named.get(name), second.named.get(name)
        if mine and theirs:
            named[name] = _join_column(mine, theirs, at)
        elif column := mine or theirs:
            own, other = (first, second) if mine else (second, first)
            removed = name in other.dropped or other.rest is None or other.rest.view not in own.views
            named[name] = column._replace(sure=False) if removed else column
    rest = (
        _join_column(first.rest, second.rest, at) if first.rest and second.rest else first.rest or second.rest
    )
    views = {view: extent for view, extent in first.views.items() if second.views.get(view) == extent}
    return Columns(named, rest, first.dropped | second.dropped, views)


def _join_column(first: Column, second: Column, at: Moment) -> Column:
    if first is second:
        return first
    return Column(
        origin=first.origin if first.origin == second.origin else None,
        reads=first.reads | second.reads,
        marks=first.marks | second.marks,
        form=_join_forms(first, second, at),
        view=first.view if first.view is second.view else None,
        sure=first.sure and second.sure,
        dated=first.dated or second.dated,
    )


def _join_forms(first: Column, second: Column, at: Moment) -> tuple[Transform, ...] | None:
    """Unknown if they differ, but for an optional transform that one of the branches has just made."""
    if first.form == second.form:
        return first.form
    for longer, shorter in ((first.form, second.form), (second.form, first.form)):
        if longer and (last := longer[-1]).optional and longer[:-1] == shorter:
            in_branch = any(each not in at.when for each in last.by.at.when)
            return (*unknown_form(at), last._replace(optional=False)) if in_branch else None
    return None
