"""Lists and dicts in which one item stands for all: records, such as `[(text, label), ...]`, and tables."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mlmistakes_lint.events.data import Split
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import HOLE, NONE, Data, Items, Seq, Slice, key_of
from mlmistakes_lint.values.rows import STORED
from mlmistakes_lint.values.sides import Bound, Interval
from mlmistakes_lint.values.table import Table


@dataclass
class _Entries:
    taken: dict[tuple[Data, str], tuple[Table, Data]] = field(default_factory=dict)
    """By the entry that stands for all and a key: what that entry held, and the table under the key."""


def with_rows_changed(records: Seq, change: Callable[[Table], Table]) -> Items:
    """The items, after a change to the rows that each field of their records comes from."""

    def changed(value: Value) -> Value:
        if not (isinstance(value, Data) and value.table.grain == "row" and value.table.rows):
            return value
        table = change(value.table._replace(grain="rows"))
        return Data(table._replace(grain="row"), value.kind, tensor=value.tensor)

    def record(value: Value) -> Value:
        fields = tuple(map(changed, value.parts())) if isinstance(value, Seq) else ()
        if not isinstance(value, Seq) or fields == value.items.values:
            return value
        return Seq(Items(fields, value.items.exact), value.kind, value.site)

    return Items(tuple(map(record, records.parts())), exact=False)


def fields_of(records: Value) -> Seq | None:
    """What `zip(*records)` gives: a list for each field."""
    items = list(records.parts()) if isinstance(records, Seq) else []
    known = [each.items.values for each in items if isinstance(each, Seq) and each.items.exact]
    if len(known) != len(items) or len(set(map(len, known))) != 1:
        return None
    return Seq.of(Seq.of(each, exact=False) for each in zip(*known, strict=True))


def some_files(walk: Walker, tables: Seq, key: Value, site: Site) -> Value | None:
    """An item or a slice of a list to which each pass of a loop has added the rows of another file."""
    item = tables.items.values[0] if len(tables.items.values) == 1 and not tables.items.exact else None
    if not isinstance(item, Data) or item.table.grain != "rows" or len(item.table.rows) != 1:
        return None
    dataset = item.table.rows[0].dataset
    loops = dataset.load.at.loops if dataset.load and HOLE in (dataset.path or "") else ()
    filling = [
        each for each in loops if each.symbolic and (each.born > tables.born or each.site == tables.site)
    ]
    positions = _positions(key)
    if not (filling and positions) or filling[0] in walk.loops:
        return None
    split = Split(walk.guessing(site, "each item of this list holds other rows"), "item", STORED)
    table = item.table.holding(item.table.rows.cut(("position", dataset), positions, split))
    some = Data(table, item.kind, tensor=item.tensor)
    return Seq.of([some], exact=False) if isinstance(key, Slice) else some


def under_key(walk: Walker, entry: Value, key: str, site: Site) -> Value:
    """One table of a dict in which each pass of a loop has filed other rows, under an unknown key."""
    if not isinstance(entry, Data) or not _differs_by_pass(walk, entry.table):
        return entry
    taken, table = walk.state(_Entries).taken, entry.table
    if (entry, key) not in taken or taken[entry, key][0] is not table:
        split = Split(walk.guessing(site, "each entry of this dict holds other rows"), "item")
        own = table.holding(table.rows.cut("item", key, split))._replace(grain="rows")
        taken[entry, key] = table, Data(own, entry.kind, tensor=entry.tensor)
    return taken[entry, key][1]


def _differs_by_pass(walk: Walker, table: Table) -> bool:
    """It is an item of something unknown, a group, or the rows of a file that the pass names."""
    if table.grain != "rows":
        return table.grain == "row" and table.made_of("opaque")
    groups = (cut.split for cut in table.rows.cuts if cut.split.by)
    files = (each.load for each in table.rows.datasets if each.load and HOLE in (each.path or ""))
    loops = (loop for each in (*groups, *files) for loop in each.at.loops)
    return any(loop.symbolic and loop not in walk.loops for loop in loops)


def _positions(key: Value) -> Interval | None:
    """Those that are written out."""
    ends = [key_of(end or NONE) for end in (key.start, key.stop)] if isinstance(key, Slice) else [key_of(key)]
    if len(ends) == 1 and isinstance(ends[0], int):
        ends.append(ends[0] + 1)
    if len(ends) != 2 or not all(end is None or isinstance(end, int) for end in ends) or ends == [None, None]:
        return None
    start, stop = (Bound(None, 0, end) if end and isinstance(end, int) else None for end in ends)
    return Interval(start, stop)
