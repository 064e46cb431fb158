"""The datasets and loaders of PyTorch."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.inputs import Drawn, Served
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.combining import stacked
from mlmistakes_lint.libraries.dataframes.row_selection import subset
from mlmistakes_lint.libraries.deep_learning import bundles
from mlmistakes_lint.libraries.deep_learning.observers import after
from mlmistakes_lint.libraries.deep_learning.shapes import tensor_of
from mlmistakes_lint.libraries.deriving import has_rows, side_by_side
from mlmistakes_lint.libraries.estimators.splitting import bundle_side, part, with_rows
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import child, children, field, kind, tokens
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import HOLE, NONE, Bundle, Const, Data, Either, Map, Seq, Text

_SAMPLERS = [
    f"torch.{name}Sampler"
    for name in ("SubsetRandom", "Random", "Sequential", "WeightedRandom", "Distributed")
]
_PLAIN_SETTINGS = frozenset(
    """dataset batch_size shuffle sampler num_workers collate_fn pin_memory drop_last timeout worker_init_fn
    generator prefetch_factor persistent_workers""".split()
)
"""The keywords of a loader that leave it all the rows, if its sampler does."""
_SEEDING = ("manual_seed", "seed_everything", "set_seed")

things(_SAMPLERS)


def _bundle(walk: Walker, call: Call, value: Value | None) -> Bundle:
    if bundle := bundles.as_bundle(walk, value, call.site):
        return bundle
    if isinstance(value, Seq) and not value.items.exact and isinstance(next(iter(value.parts()), None), Seq):
        fields = [Seq.of([each], exact=False) for each in value.items.values[0].parts()]
        return Bundle(tuple(with_rows(walk, each, call) for each in fields) or (Data.new(call.site),))
    data = with_rows(walk, value, call)
    made = call.at._replace(loops=tuple(loop for loop in call.at.loops if loop.born < data.born))
    # Two items of something unknown seem to hold its rows, and may each hold only some.
    served = Served(made, (data,) if data.table.made_of("opaque") and not data.table.rows.cuts else ())
    return Bundle((Data(data.table.knowing(served), data.kind, tensor=data.tensor),))


@function("torch.TensorDataset tensorflow.from_tensor_slices")
def _tensor_dataset(walk: Walker, call: Call) -> Value | None:
    given = call.args[0].parts() if len(call.args) == 1 and isinstance(call.args[0], Seq) else call.args
    fields = tuple(with_rows(walk, each, call) for each in given)
    if given and isinstance(next(iter(given)), Map):  # Its columns need not show whose rows they are.
        fields = (Data(fields[0].table.holding(fields[-1].table.rows)), *fields[1:])
    fields = tuple(Data(each.table, tensor=tensor_of(each)) for each in fields)
    served = Served(call.at)
    return Bundle(fields).holding(each.table.knowing(served) for each in fields) if fields else None


@function("torch.DataLoader torch.Subset torch_geometric.DataLoader")
def _loader(walk: Walker, call: Call) -> Value:
    """There is one for each table that a branch may have given the user's dataset."""
    dataset = call.arg(0, "dataset")
    for held in dataset.parts() if isinstance(dataset, Instance) else ():
        if isinstance(held, Either) and _are_other_rows([each for _, each in walk.options(held)]):
            return walk.for_each(held, lambda _: _one_loader(walk, call), call.site)
    return _one_loader(walk, call)


def _are_other_rows(options: Sequence[Value]) -> bool:
    tables = [each.table for each in options if isinstance(each, Data) and not each.unknown]
    return len({frozenset(each.rows.datasets) for each in tables if has_rows(each)}) > 1


def _one_loader(walk: Walker, call: Call) -> Value:
    dataset, is_subset = call.arg(0, "dataset"), call.last_name == "Subset"
    if isinstance(dataset, Const | Text):
        return NONE  # No branch has replaced the dataset's name by a dataset, and this path fails.
    bundle = bundles.another(_bundle(walk, call, dataset))
    index = call.arg(1, "indices") if is_subset else call.arg(None, "sampler", "batch_sampler")
    if isinstance(index, Thing) and index.made and index.name in _SAMPLERS:
        index = index.made.arg(0, "indices") if index.name == "torch.SubsetRandomSampler" else None
    if index and index is not NONE:
        bundle = subset(walk, bundle, index, call.site)
    if not is_subset and call.constant(2, "shuffle") is True:
        bundle = bundles.reshuffled(bundle, call.at)
    return replace(bundle, over=dataset)


@method("__init__", Instance, first=True)
def _extended(walk: Walker, call: Call, loader: Instance) -> Value | None:
    if not bundles.extends_a_loader(loader):
        return None
    walk.journal.write(loader, loader.attributes, bundles.LOADER, _loader(walk, call))
    walk.journal.write(loader, loader.attributes, "dataset", call.arg(0, "dataset") or NONE)
    return NONE


@method("__iter__", Instance)
def _batches(walk: Walker, call: Call, loader: Instance) -> Value | None:
    return loader.attributes.get(bundles.LOADER)


@method("items values", Data, Seq, first=True)
def _arrays(walk: Walker, call: Call, batch: Data | Seq) -> Value | None:
    """A batch that is a dict. Each of its arrays has all its rows."""
    fields = list(batch.parts()) or [batch]
    arrays = [each for each in fields if isinstance(each, Data) and each.kind in (None, "array")]
    if arrays != fields or not all(
        each.table.grain == "rows" and each.table.marks(Served) for each in arrays
    ):
        return None
    table = side_by_side([each.table for each in arrays])
    array = Data(table.having(table.columns.some()), "array")
    return Seq.of([pair(Text(HOLE), array) if call.last_name == "items" else array], exact=False)


def note_loader(walk: Walker, call: Call) -> None:
    """Record a loader of any library, if it is given nothing that may pick rows."""
    dataset, written = call.arg(0, "dataset"), call.arg_site(0, "dataset")
    sampler = call.arg(None, "sampler") or NONE
    takes_all = sampler is NONE or (
        isinstance(sampler, Thing) and sampler.name in _SAMPLERS and "Subset" not in sampler.name
    )
    is_plain = len(call.args) < 3 and _PLAIN_SETTINGS.issuperset(call.kwargs)
    if dataset and written and is_plain and takes_all:
        starred = (each for each in children(call.site, "args") if field(each, "star") and not call.complete)
        unread = tuple(token for each in starred for token in tokens(child(each, "value")))
        walk.record(Drawn(call.at, dataset, written, _origin(dataset), unread))


def _origin(dataset: Value) -> Site | None:
    """Of a dataset that nothing describes. What a known one serves is in its rows."""
    if not isinstance(dataset, Data) or not dataset.unknown or dataset.members or dataset.table.rows.cuts:
        return None
    site = dataset.table.rows[0].dataset.site
    return site if kind(site) == "Call" else None


@after("builtins.iter copy.copy copy.deepcopy")
def _another(walk: Walker, call: Call, result: Value) -> Value | None:
    """A shallow copy of a subset or a loader shares its dataset."""
    bundle = call.arg(0)
    if not isinstance(bundle, Bundle):
        return None
    if call.last_name == "iter":
        return bundle
    return bundles.another(bundle, deep=call.last_name == "deepcopy" or bundle.over is None)


@function("torch.ConcatDataset")
def _concatenated(walk: Walker, call: Call) -> Value | None:
    given = [_bundle(walk, call, each) for each in (call.arg(0, "datasets") or NONE).parts()]
    if not given:
        return None
    fields = zip(*[bundle.fields for bundle in given], strict=False)
    joined = tuple(Data(stacked(call, [each.table for each in same]), "array") for same in fields)
    return Bundle(joined, keys=given[0].keys)


@function("torch.random_split")
def _random_split(walk: Walker, call: Call) -> Value:
    bundle, lengths = _bundle(walk, call, call.arg(0, "dataset")), call.arg(1, "lengths")
    sides = len(lengths.items.values) if isinstance(lengths, Seq) and lengths.items.exact else 2
    split = Split(call.at, "holdout", call.last_name, random=True, sides=max(2, sides), call=call)
    split.seed = _seed(walk, call)
    key = ("holdout", object() if split.seed is None else split.seed)
    part(walk, split, [field.table for field in bundle.fields], key)
    subsets = (bundle_side(bundle, key, side, split) for side in range(split.sides))
    return Seq.of(replace(each, over=call.arg(0, "dataset")) for each in subsets)


def _seed(walk: Walker, call: Call) -> Hashable:
    """Two splits are taken to be alike if each is given a generator, or directly follows a seeding."""
    if call.arg(2, "generator"):
        return "unknown"
    earlier = (each for each in reversed(walk.flow.events) if isinstance(each, Call) and each is not call)
    last = next((each for each in earlier if each.last_name in (*_SEEDING, call.last_name)), None)
    return "unknown" if last and last.last_name in _SEEDING else None
