"""Adds what is known of datasets and loaders to the libraries' answers."""

from collections.abc import Sequence
from typing import TypeGuard

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.inputs import Presented, Served
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.heuristics.naming import role_of, said_by
from mlmistakes_lint.heuristics.sets import roles_in
from mlmistakes_lint.interpreter.containers import element
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.row_selection import picked_row, select_rows, subset

# Importing these registers their handlers.
from mlmistakes_lint.libraries.deep_learning import (
    bundles,
    graphs,  # noqa: F401
    hub_trainer,  # noqa: F401
    tf_data,  # noqa: F401
)
from mlmistakes_lint.libraries.deep_learning.hub_datasets import is_dataset
from mlmistakes_lint.libraries.deep_learning.loaders import note_loader
from mlmistakes_lint.libraries.deep_learning.semantics import WithNetworks
from mlmistakes_lint.libraries.deriving import is_string, with_form
from mlmistakes_lint.libraries.images import (
    generators,  # noqa: F401
    keras_layers,
)
from mlmistakes_lint.libraries.images.transforms import STORED, set_transform
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns
from mlmistakes_lint.values.kinds import NONE, Bundle, Data, Items, Ref, Seq, Slice, key_of, text_of
from mlmistakes_lint.values.moment import Loop

_INPUTS = ("data", "x", "train_data", "test_data")
_LABELS = ("targets", "labels", "classes", "y", "train_labels", "test_labels")


def _source(bundle: Bundle) -> Thing | None:
    """The library's dataset that this is itself. A subset or a loader only refers to one."""
    source = bundle.reading.source if bundle.reading and bundle.over is None else None
    return source if isinstance(source, Thing) else None


def _attribute(bundle: Bundle, name: str) -> Value | None:
    if name == "dataset":
        return bundle.over or bundle
    source = _source(bundle)
    if source and name in ("transform", "classes"):
        return source.attributes.get(name)
    stored = source.attributes[STORED] if source else bundle.over or bundle
    if not isinstance(stored, Bundle) or name not in (*_INPUTS, *_LABELS):
        return None
    return Data(stored.fields[0 if name in _INPUTS else -1].table, "array")


def _set_attribute(walk: Walker, bundle: Bundle, name: str, value: Value, site: Site) -> None:
    source, fields = _source(bundle), bundle.fields
    if source and name == "transform":
        set_transform(walk, source, value, site)
    elif name == "dataset" and bundle.over:
        bundles.drawing_from(walk, bundle, value, site)
    elif name == "shuffle" and isinstance(bundle.over, Bundle):
        for field, stored in zip(fields, bundle.over.fields, strict=False):
            walk.journal.set(field, "table", field.table._replace(order=stored.table.order))
    elif source and name in (*_INPUTS, "samples", "imgs"):
        # Datasets that are given other contents are most often being made the sides of a split.
        kept = subset(walk, bundle, Data.new(site), site)
        for field, some in zip(fields, kept.fields, strict=True):
            walk.journal.set(field, "table", with_form(some.table, None))


def _is_a_batch(value: Value) -> TypeGuard[Data]:
    """That of an unknown dataset, whose parts share its rows."""
    return isinstance(value, Data) and bool(value.table.marks(Served)) and not value.table.columns.marks


def _fields(batch: Data, key: Value) -> Value | None:
    """One by its name, or `batch[:-1]`. A network that is given a whole dict picks its own inputs from it."""
    table, columns = batch.table, batch.table.columns
    if is_string(key) and batch.kind != "frame" and not columns.named:
        field = columns.get(key.value)._replace(origin=None, view=None)
        return Data(table.having(Columns({}, field)), "array")
    is_all_but_labels = isinstance(key, Slice) and not key.start and key_of(key.stop or NONE) in (-1, -2)
    if is_all_but_labels and batch.kind is None:
        return Seq.of([Data(table.having(columns.some()), "array")], exact=False)
    return None


def _with_keys(batch: Value, bundle: Bundle) -> Value:
    """Examples that are dicts mostly make a dict, but a loader may collate them in any way."""
    if not bundle.keys:
        return batch
    return Seq(batch.items if isinstance(batch, Seq) else Items((batch,)), keys=bundle.keys)


def _stands_for_many(walk: Walker, dataset: Instance) -> bool:
    """A loop that has ended made it, so two names may pick different ones."""
    loops = dataset.made.at.loops if dataset.made else ()
    return any(loop.symbolic and loop not in walk.loops for loop in loops)


def _by_its_folder(walk: Walker, dataset: Instance) -> list[Presented]:
    """What it is told to read: the folder `data/test`, or `split="test"`. A bare word may only be a mode."""
    made = dataset.made
    if made is None:
        return []
    paths = (text.rstrip("/") for text in map(text_of, made.arguments) if "/" in text)
    names = (*(path.rpartition("/")[2] for path in paths), text_of(made.arg(None, "split")))
    said = {role: name for name in names if (role := role_of(name))}
    if set(said) != {"test"} or "validation" in roles_in(made.site):
        return []
    return [Presented(walk.guessing(made.site, said_by(said["test"], "test")), "test")]


class WithDatasets(WithNetworks):
    def call(self, walk: Walker, callee: Value, call: Call) -> Value:
        if call.name == "keras.preprocess_input" and isinstance(callee, Ref):
            return keras_layers.preprocess_input(walk, call, callee)
        if call.last_name.endswith("DataLoader"):
            note_loader(walk, call)
        return super().call(walk, callee, call)

    def named(self, walk: Walker, name: str, value: Value, site: Site) -> None:
        super().named(walk, name, value, site)
        fields = value.fields if isinstance(value, Bundle) else [value] if is_dataset(value) else ()
        if (fields or isinstance(value, Instance)) and (role := role_of(name)):
            mark = Presented(walk.guessing(site, said_by(name, role)), role)
            if isinstance(value, Instance) and not _stands_for_many(walk, value):
                said = walk.state(bundles.Presentations)
                said[value] = (*(said.get(value) or _by_its_folder(walk, value)), mark)
            for field in fields:
                walk.journal.set(field, "table", field.table.knowing(mark))

    def attribute(self, walk: Walker, owner: Value, name: str, site: Site) -> Value:
        if isinstance(owner, Bundle):
            return _attribute(owner, name) or Data.new(site)
        result = super().attribute(walk, owner, name, site)
        if name in ("input", "inputs") and keras_layers.scales_by_itself(owner):
            keras_layers.note_input(walk, owner, result)
        return result

    def set_attribute(self, walk: Walker, owner: Value, name: str, value: Value, site: Site) -> None:
        if isinstance(owner, Bundle):
            _set_attribute(walk, owner, name, value, site)
        super().set_attribute(walk, owner, name, value, site)

    def item(self, walk: Walker, owner: Value, keys: Sequence[Value], site: Site) -> Value:
        if len(keys) == 1 and _is_a_batch(owner) and (fields := _fields(owner, keys[0])):
            return fields
        if not isinstance(owner, Bundle):
            return super().item(walk, owner, keys, site)
        bundle = bundles.current(walk, owner, site)
        if isinstance(keys[0], Slice) or (
            isinstance(keys[0], Data) and keys[0].table.grain == "rows" and keys[0].kind
        ):
            return subset(walk, bundle, keys[0], site)
        tables = (select_rows(walk, field.table, keys[0], site) for field in bundle.fields)
        example = super().element(walk, bundle.holding(map(picked_row, tables)), Loop(site, owner, True, 0))
        return _with_keys(example, bundle)

    def element(self, walk: Walker, value: Value, loop: Loop) -> Value:
        if isinstance(value, Instance) and bundles.LOADER in value.attributes:
            return element(walk, value.attributes[bundles.LOADER], loop)
        if isinstance(value, Bundle):
            served = bundles.one_pass(bundles.current(walk, value, loop.site))
            return _with_keys(super().element(walk, served, loop), served)
        return super().element(walk, value, loop)

    def unpacked(self, walk: Walker, value: Value, count: int, site: Site) -> Sequence[Value]:
        if isinstance(value, Thing) and all(position in value.attributes for position in range(count)):
            return [value.attributes[position] for position in range(count)]
        if _is_a_batch(value):
            table = value.table
            return [Data(table.having(table.columns.select([n])), "array") for n in range(count)]
        return super().unpacked(walk, value, count, site)
