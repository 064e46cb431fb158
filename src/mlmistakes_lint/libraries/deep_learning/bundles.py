"""Dataset objects, as the arrays behind them. A user's class shows those when it is asked for an item."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import takewhile

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.inputs import Augmented, Presented, Served
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.calls import invoke_method
from mlmistakes_lint.interpreter.containers import any_item, copied
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import as_data, has_rows, in_its_place, only
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.origins import source_of
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.joins import BRANCHED
from mlmistakes_lint.values.kinds import Bundle, Const, Data, Either, Map, Number, Reading, Seq, key_of
from mlmistakes_lint.values.marks import Reordered, Reshuffled
from mlmistakes_lint.values.moment import Moment, tick
from mlmistakes_lint.values.rows import Dataset, Rows
from mlmistakes_lint.values.table import Table, of_type

ITEMS = ("items",)
"""The key under which a library's dataset keeps what it serves, with its present transform."""
LOADER = ("loader",)
"""The key under which a subclass of `DataLoader` keeps the plain one that it extends."""


class _OwnRows(dict[Instance, Rows]):
    """The rows of each dataset object that reads them from somewhere unknown."""


class Presentations(dict[Instance, tuple[Presented, ...]]):
    """What the names of each of the user's dataset objects have said of it."""


def new_bundle(at: Moment, tables: Sequence[Table]) -> Bundle:
    """A library's dataset."""
    served = Served(at)
    return Bundle(tuple(Data(table.knowing(served), "array") for table in tables))


def as_bundle(walk: Walker, value: Value | None, site: Site) -> Bundle | None:
    """What a dataset object or a loader serves now."""
    if isinstance(value, Instance) and not value.cls.find("__iter__"):
        value = value.attributes.get(LOADER, value)
    if isinstance(value, Bundle):
        return current(walk, value, site)
    return _read(walk, value, site) if isinstance(value, Instance) else None


def extends_a_loader(value: Instance) -> bool:
    bases = (base.name for base in value.cls.foreign_bases())
    return any(name.startswith("torch.") and name.endswith(".DataLoader") for name in bases)


@method("__array__", Instance)
def _first_field(walk: Walker, call: Call, dataset: Instance) -> Value | None:
    bundle = _read(walk, dataset, call.site)
    return bundle and bundle.fields[0]


def read_from(source: Instance | Thing, bundle: Bundle) -> Bundle:
    """The bundle, tied to the object whose attributes decide what it serves."""
    reading = Reading(source, tuple(source.attributes.values()), bundle.fields[0].table.rows)
    return replace(bundle, reading=reading)


def _read(walk: Walker, dataset: Instance, site: Site) -> Bundle | None:
    streams = any(base.name.endswith(".IterableDataset") for base in dataset.cls.foreign_bases())
    if not dataset.cls.find("__iter__" if streams else "__getitem__"):
        return None
    start, made = tick(), dataset.made.at if dataset.made else walk.at(site)
    example = any_item(walk, dataset, site)
    fields = fields_of(walk, example, site)
    if not fields:
        return None
    certain = (_certain(walk, in_its_place(field.table, start), start) for field in fields)
    items = [_as_item(table, dataset, start) for table in certain]
    known = [item for item in items if item.grain == "row" and not _is_new(item, start)]
    if not (held := _held(dataset)):  # Then a branch has only chosen how to read one item.
        known = [item for item in known if not any(_was_lost(each, start) for each in item.rows.datasets)]
    like = next(iter(known + held), None)
    said = walk.state(Presentations).get(dataset, ())
    if like is None:
        own = Dataset(made.site, "opaque", source=_source(walk, dataset, site))
        own.role, own.role_basis = (said[0].role, said[0].at.basis[-1:]) if said else (None, ())
        rows = walk.state(_OwnRows).setdefault(dataset, Rows.of(own))
        like = fields[0].table._replace(rows=rows)
    served = Served(made, tuple(_state_of(each) for each in dataset.attributes.values() if _may_pick(each)))
    facts = (served, *said)
    tables = [
        attached(whole(item, like, own=item in known), made.site, start).knowing(*facts) for item in items
    ]
    stacked = tuple(Data(field.table, tensor=field.tensor.stacked("rows")) for field in fields)
    return read_from(dataset, Bundle(stacked, keys=_keys_of(example)[: len(fields)]).holding(tables))


def _keys_of(example: Value) -> tuple[Hashable, ...]:
    """The names that an example's first parts have, whichever dict it is."""
    options = example.options if isinstance(example, Either) else [example]
    alike = zip(*[each.entries if isinstance(each, Map) else () for each in options], strict=False)
    return tuple(keys[0] for keys in takewhile(lambda keys: len(set(keys)) == 1, alike))


def _source(walk: Walker, dataset: Instance, site: Site) -> str | None:
    """The file or folder that has a line or a name for each of its items, as its length shows."""
    length = invoke_method(walk, dataset, "__len__", site) if dataset.cls.find("__len__") else None
    return source_of(length.base) if isinstance(length, Number) and isinstance(length.base, Rows) else None


def fields_of(walk: Walker, item: Value, site: Site) -> list[Data]:
    """The parts of one example. If it may be several things, each part may be the same part of any."""
    options = [each for _, each in walk.options(item)] if isinstance(item, Either) else [item]
    parts = [list(each.parts()) if isinstance(each, Seq | Map) else [each] for each in options]
    if not isinstance(item, Either) or len(options) != len(item.options) or not all(parts):
        return [as_data(walk, each, site) for each in parts[0]]
    return [as_data(walk, Either(same, item.guards), site) for same in zip(*parts, strict=False)]


def _certain(walk: Walker, table: Table, since: int) -> Table:
    """Without the random steps behind a test that the walk cannot decide. It is most often of the mode."""
    fresh = (each for each in of_type(table.facts, Augmented) if each.time > since)
    unsure = [each for each in fresh if not set(each.at.when) <= set(walk.when)]
    return table._replace(facts=table.facts.difference(unsure))


def _as_item(table: Table, dataset: Instance, since: int) -> Table:
    """A run of a kept table's rows that starts where the index says is one item of them all."""
    runs = [cut for cut in table.rows.cuts if cut.split.method == "slice" and cut.split.time > since]
    kept = (each.table.rows for each in dataset.attributes.values() if isinstance(each, Data))
    rows = table.rows.without(runs)
    return table._replace(rows=rows, grain="row") if runs and rows in kept else table


def _is_new(table: Table, since: int) -> bool:
    """Its rows are those of a file that was opened for this one item."""
    return all(each.load and each.load.time > since and not each.loaded for each in table.rows.datasets)


def _was_lost(dataset: Dataset, since: int) -> bool:
    return dataset.lost == BRANCHED and dataset.born > since


def _held(dataset: Instance) -> list[Table]:
    """The tables that a dataset keeps, sides of splits first. An item that is read from disk belongs to the
    row that names its file."""
    values = (each.fields[0] if isinstance(each, Bundle) else each for each in dataset.attributes.values())
    tables = [
        each.table
        for each in values
        if isinstance(each, Data) and has_rows(each.table) and (each.kind or _is_a_side(each.table))
    ]
    return sorted(tables, key=_is_a_side, reverse=True)


def _is_a_side(table: Table) -> bool:
    return any(cut.deliberate for cut in table.rows.cuts)


def _may_pick(value: Value) -> bool:
    """A flag or a word picks rows by a branch, which the walk sees. A number or a list may do so unseen."""
    if isinstance(value, Const):
        return type(value.value) in (int, float)
    return isinstance(value, Data | Number | Seq | Map | Bundle | Either)


def _state_of(value: Value) -> Hashable:
    data = value.fields[0] if isinstance(value, Bundle) else value
    return data.table.rows if isinstance(data, Data) else key_of(data)


def whole(item: Table, like: Table, *, own: bool) -> Table:
    """All the items of which this is one. Unless it has rows of its `own`, they are those of `like`."""
    if own:
        return item._replace(grain="rows")
    facts = like.facts - only(like.facts, Augmented) | only(item.facts, Augmented, Served)
    return Table(like.rows, item.columns, facts, like.order)


def attached(table: Table, site: Site, since: int) -> Table:
    """The table, with the random steps that ran after a time told at the place that ties them to its rows."""
    fresh = [each for each in of_type(table.facts, Augmented) if each.time > since]

    def is_repeated(mark: Augmented) -> bool:
        twice = (each is not mark and each.step is mark.step and each.can_meet(mark) for each in fresh)
        return any(twice) or any(
            loop.symbolic and loop.born > max(since, mark.step.time) for loop in mark.at.loops
        )

    moved = (
        Augmented(each.at._replace(site=site), each.step, each.views or is_repeated(each)) for each in fresh
    )
    return table._replace(facts=table.facts.difference(fresh).union(moved))


def current(walk: Walker, bundle: Bundle, site: Site) -> Bundle:
    """Subsets and loaders share their dataset, so a transform that it is given later reaches them all."""
    reading = bundle.reading
    source = reading and reading.source
    if not (reading and isinstance(source, Instance | Thing)):
        return bundle
    if tuple(source.attributes.values()) == reading.attributes:
        return bundle
    fresh = _read(walk, source, site) if isinstance(source, Instance) else source.attributes[ITEMS]
    now = [each.table for each in fields_of(walk, _as_list(fresh), site)] if fresh else []
    if len(now) != len(bundle.fields):
        return bundle
    tables = []
    for old, new in zip((field.table for field in bundle.fields), now, strict=True):
        rows = new.rows.extended(cut for cut in old.rows.cuts if cut not in reading.rows.cuts)
        tables.append(_showing(old, new)._replace(rows=rows))
    return bundle.holding(tables)


def _showing(old: Table, new: Table) -> Table:
    """The same rows, prepared as others are."""
    facts = old.facts - only(old.facts, Augmented) | only(new.facts, Augmented, Served)
    return old._replace(columns=new.columns, facts=facts)


def _as_list(items: Value) -> Value:
    return Seq.of(items.fields) if isinstance(items, Bundle) else items


def another(bundle: Bundle, *, deep: bool = False) -> Bundle:
    """A new object that serves the same. A `deep` copy has a dataset of its own, as has a copy of one."""
    made = bundle.holding(field.table for field in bundle.fields)
    reading = bundle.reading
    if not (deep and reading):
        return made
    over = another(bundle.over, deep=True) if isinstance(bundle.over, Bundle) else None
    old = reading.source
    if over and over.reading:
        source = over.reading.source
    else:
        source = replace(old, attributes=dict(old.attributes)) if isinstance(old, Thing) else copied(old)
    return replace(made, over=over or (bundle.over and source), reading=reading._replace(source=source))


def drawing_from(walk: Walker, bundle: Bundle, dataset: Value, site: Site) -> None:
    """After `subset.dataset = other`: the same positions, of what the other one serves."""
    fresh = as_bundle(walk, dataset, site)
    for field, item in zip(bundle.fields, fresh.fields if fresh else (), strict=False):
        walk.journal.set(field, "table", _showing(field.table, item.table))
    # A branch may leave these as they are: whatever the new dataset is told later, it is told on that path.
    bundle.over, bundle.reading = dataset, fresh.reading if fresh else None


def in_order(bundle: Bundle, order: Reordered | None) -> Bundle:
    return bundle.holding(field.table._replace(order=order, pieces=()) for field in bundle.fields)


def reshuffled(bundle: Bundle, at: Moment) -> Bundle:
    return in_order(bundle, Reshuffled(at, object(), random=True))


def one_pass(bundle: Bundle) -> Bundle:
    """What is served this time, in an order that no other pass shares if each is shuffled anew."""
    order = bundle.fields[0].table.order
    if not isinstance(order, Reshuffled):
        return bundle
    anew = Reshuffled(order.at, object(), random=True, drawn=True)
    return bundle.holding(field.table.knowing(anew)._replace(order=anew) for field in bundle.fields)
