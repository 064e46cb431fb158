"""Lists that a loop builds, one item for each row of a table."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

import libcst as cst

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Prediction
from mlmistakes_lint.heuristics.naming import is_entity, looped_entity, words
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.arithmetic import hardened, negated
from mlmistakes_lint.libraries.deriving import as_data, has_rows, in_its_place, marks_of
from mlmistakes_lint.libraries.origins import note_origin
from mlmistakes_lint.libraries.tables.operations import AUGMENTING
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import Data, Either, Number, Seq, Span, contents
from mlmistakes_lint.values.marks import Assigned, Gathered, Resampled, Thinned
from mlmistakes_lint.values.moment import Loop, Moment
from mlmistakes_lint.values.paths import Compared
from mlmistakes_lint.values.rows import Rows
from mlmistakes_lint.values.table import Table, of_type


@dataclass
class _Additions:
    """How each item came into a list. That holds on every path that has the item, so nothing is undone."""

    loops: dict[Value, list[Loop]] = field(default_factory=dict)
    marks: dict[Value, Resampled] = field(default_factory=dict)
    searches: dict[int, tuple[int, bool]] = field(default_factory=dict)
    """For a time, how many events there were at the last search for an augmentation, and its answer."""


def collected(walk: Walker, sequence: Seq, item: Value, site: Site) -> Value:
    loop = walk.repeating
    if loop is None:
        return item
    if isinstance(item, Either) and all(isinstance(each, Data) for each in item.options):
        item = _augmented_on_any_path(walk, sequence.items.values, item, site)
    item = _for_its_row(walk, loop, _in_place(item, loop), site)
    note_origin(walk, item, sequence.born)
    if not isinstance(item, Data) or not item.table.rows:
        return item
    if item.table.grain == "row" and isinstance(site.node, cst.BaseSimpleComp) and site.node.for_in.ifs:
        item = Data(item.table.knowing(Thinned(walk.at(site))), item.kind, tensor=item.tensor)
    item = _dealt(walk, loop, _augmented(walk, sequence.items.values, item, site), site)
    loops = walk.state(_Additions).loops[item] = [each for each in walk.loops if each.born > sequence.born]
    walk.journal.set(item, "table", gathered(item.table, walk.at(site), loops[:-1]))
    return item


def _in_place(item: Value, loop: Loop) -> Value:
    """An item, or the fields of a record, after the unknown code of one pass."""
    if isinstance(item, Data):
        table = in_its_place(item.table, loop.born)
        return item if table is item.table else Data(table, item.kind, tensor=item.tensor)
    if isinstance(item, Seq) and item.kind == "tuple":
        fields = tuple(_in_place(each, loop) if isinstance(each, Data) else each for each in item.parts())
        return item if fields == item.items.values else Seq(item.items._replace(values=fields), "tuple")
    return item


def gathered(table: Table, at: Moment, loops: Sequence[Loop]) -> Table:
    """Several rows come of each pass of these loops. Note it if one of them goes over people or trials."""
    for loop in loops:
        single = isinstance(loop.over, Seq) and loop.over.items.exact and len(loop.over.items.values) == 1
        if not single and (entity := looped_entity(loop.site) or _labelled_with(table, loop)):
            guess = Guess(loop.site, f"each pass is of one {entity}, as the loop's names say")
            return table.knowing(Gathered(at._replace(site=loop.site).assuming(guess), entity))
    return table


def _labelled_with(table: Table, loop: Loop) -> str | None:
    """The column that says whose rows these are, if the pass has read them and given all of them one."""
    loads = [dataset.load for dataset in table.rows.datasets]
    if table.grain != "rows" or not all(load and loop in load.at.loops for load in loads):
        return None
    for name, column in table.columns.named.items():
        own = column.reads or column.constant or column.view in table.rows.datasets
        if is_entity(name) and not own and any(each.name == name for each in of_type(column.marks, Assigned)):
            return f"`{name}`"
    return None


def stackable(walk: Walker, item: Value, table: Table, at: Moment) -> Table:
    """An item of a list that is about to be stacked, and so gives several rows."""
    return gathered(table, at, walk.state(_Additions).loops.get(item, ()))


def _looped_over(loop: Loop) -> Table | None:
    """The table whose rows a loop takes one by one, directly, through `zip`, or by number."""
    over = loop.over
    if isinstance(over, Span):
        base = over.stop.base if isinstance(over.stop, Number) and over.stop.scale == 1 else None
        table = Table(base, Columns({})) if isinstance(base, Rows) else None
    else:
        parts = contents(over, 2) if over else ()
        rows = (
            each for each in parts if isinstance(each, Data) and (each is over or each.table.grain == "row")
        )
        table = next((each.table for each in rows if each.kind != "index"), None)
    if table is None or not has_rows(table):
        return None
    told_apart = any(not cut.incidental for cut in table.rows.cuts) or any(
        d.role for d in table.rows.datasets
    )
    return table if told_apart or table.made_of("file", "bundled") or table.marks(Prediction) else None


def _for_its_row(walk: Walker, loop: Loop, item: Value, site: Site) -> Value:
    """Whatever is computed for each row has that row's place, even if unknown code computed it."""
    table = _looped_over(loop)
    if table is None:
        return item
    row = Table(table.rows, table.columns, table.facts, table.order, "row")
    predictions = marks_of(table, Prediction)
    if predictions and all(map(is_number, item.options if isinstance(item, Either) else [item])):
        return Data(hardened(walk, row.having(Columns.one(Column(marks=predictions))), site), "array")
    if _is_looked_up(item, site):
        return Data(row.having(Columns({}, Column(marks=row.columns.marks, form=None))), "array")
    if not isinstance(item, Data) or item.born < loop.born or not item.table.made_of("opaque", "blank"):
        return item
    if item.table.rows.related(row.rows):
        return item
    column = Column(marks=item.table.columns.marks | predictions, form=None)
    columns = item.table.columns if item.table.of_pictures else Columns({}, column)
    return Data(row.having(columns).knowing(*item.table.facts), "array")


def _is_looked_up(item: Value, site: Site) -> bool:
    """`[ids[word] for word in words]`, which gives a number for each."""
    node = site.node
    if not isinstance(node, cst.ListComp) or node.for_in.ifs or node.for_in.inner_for_in:
        return False
    match node.elt:
        case (
            cst.Subscript(slice=[cst.SubscriptElement(slice=cst.Index(value=key))])
            | cst.Call(func=cst.Attribute(attr=cst.Name(value="get")), args=[cst.Arg(value=key), *_])
        ) if key.deep_equals(node.for_in.target):
            options = item.options if isinstance(item, Either) else [item]
            return all(isinstance(each, Number) or is_number(each) for each in options)
    return False


def _dealt(walk: Walker, loop: Loop, item: Data, site: Site) -> Data:
    """Rows that a test sends to one list or another are parted by it: at random, if it is of a coin or of
    their number modulo some other."""
    rows = item.table.rows
    tests = [each for each in walk.when if each not in loop.when] if item.table.grain == "row" else []
    for subject, values, holds in tests:
        if isinstance(subject, Data) and subject.picks and subject.picks[0].split.random:
            rows = rows.cut(*(negated(subject) if holds else subject).picks[0])
        else:
            coin = _coin(subject, loop, site)
            at = walk.at(coin or site)._replace(when=loop.when)
            split = Split(at, "mask" if coin else "filter", random=coin is not None)
            rows = rows.cut((subject, values), int(holds), split)
    return item if rows is item.table.rows else Data(item.table.holding(rows), item.kind)


def _coin(subject: Hashable, loop: Loop, site: Site) -> Site | None:
    """Where the chance is that a test depends on, if there is any."""
    if isinstance(subject, Compared):
        return _coin(subject.left, loop, site) or _coin(subject.right, loop, site)
    if isinstance(subject, Data):
        drawn = subject.born > loop.born and subject.table.made_of("made")
        return subject.table.rows[0].dataset.site if drawn else None
    base = subject[0] if isinstance(subject, tuple) and subject else None
    return site if isinstance(base, tuple) and base[:1] == ("%",) else None


def _augmented(walk: Walker, items: Sequence[Value], item: Data, site: Site) -> Data:
    """A pass that adds a sample to a list, and then a changed copy of it, augments the data."""
    added = walk.state(_Additions).marks
    here = added[item] = Resampled(walk.at(site), "augmented", item.table.rows)
    earlier = added.get(items[-1]) if items else None
    if earlier is None or earlier is here or not earlier.can_meet(here):
        return item
    same_pass = here.at.loops[: len(earlier.at.loops)] == earlier.at.loops
    if same_pass and _augmented_since(walk, earlier.at.loops[-1].born):
        return Data(item.table.knowing(here), item.kind)
    return item


def _augmented_on_any_path(walk: Walker, items: Sequence[Value], item: Either, site: Site) -> Value:
    """Branches may pick the change. Among changed copies, one table stands for them all."""
    one = as_data(walk, item, site)
    marked = _augmented(walk, items, one, site) if one.table.rows else one
    joins_copies = any(isinstance(each, Data) and each.table.marks(Resampled) for each in items)
    return marked if joins_copies or marked is not one else item


def with_changed_copies(walk: Walker, items: Sequence[Value]) -> bool:
    """Whether a pass of a loop is stacking what it made of one sample and of a changed copy of it."""
    loop, first = walk.repeating, items[0] if len(items) > 1 else None
    if loop is None or not isinstance(first, Data) or first.born < loop.born:
        return False
    return _augmented_since(walk, first.born)


def _augmented_since(walk: Walker, time: int) -> bool:
    """`time` lies in a loop that is being walked. A search from it goes on where the last one stopped."""
    searches, events = walk.state(_Additions).searches, walk.flow.events
    seen, found = searches.get(time, (0, False))
    recent = takewhile(lambda event: event.time > time, islice(reversed(events), len(events) - seen))
    found = found or any(isinstance(event, Call) and _augments(event) for event in recent)
    searches[time] = len(events), found
    return found


def _augments(call: Call) -> bool:
    callers = [] if call.name != ".__call__" else words(call.site.brief.partition("(")[0])
    return not AUGMENTING.isdisjoint([*words(call.last_name), *callers])
