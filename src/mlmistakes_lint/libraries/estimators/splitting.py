"""The splits that libraries make."""

from collections.abc import Hashable, Sequence
from itertools import takewhile

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.seeds import draw, seed_of
from mlmistakes_lint.libraries.deep_learning.bundles import as_bundle
from mlmistakes_lint.libraries.deriving import as_data, mention, own_name
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.project.specs import Splitter
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Const, Data, Items, Map, Number, Seq, Text, key_of
from mlmistakes_lint.values.moment import Caller
from mlmistakes_lint.values.rows import Dataset, Part, Rows
from mlmistakes_lint.values.table import Table

DEFAULT_TEST_SHARE = 0.25
DEFAULT_FOLDS = 5


class _Filled(dict[Dataset, Dataset]):
    """The rows of each blank array that was filled out of sight."""


def part(walk: Walker, split: Split, tables: Sequence[Table], key: Hashable) -> Sequence[Sequence[Table]]:
    """Record a split, and give each table's sides."""
    split.inputs = tables
    split.outputs = [
        [
            table.holding(table.rows.cut(key, side, split))._replace(grain="rows")
            for side in range(split.sides)
        ]
        for table in tables
    ]
    return walk.record(split).outputs


def with_rows(walk: Walker, value: Value | None, call: Call) -> Data:
    """What is split, or given to an estimator, has rows, whatever it looked like."""
    data = as_data(walk, value, call.site)
    if data.table.rows and not data.table.made_of("blank"):
        return data
    table, filled = Table.of(Dataset(call.site, "opaque")), walk.state(_Filled)
    if rows := data.table.rows:
        parts = (Part(filled.setdefault(blank, table.rows[0].dataset), cuts) for blank, cuts in rows)
        table = table.holding(Rows(parts))
    return Data(table.marked(data.table.columns.marks), data.kind)


def _share(call: Call) -> float | None:
    """The share of the rows that is held out; None if it is a count, or unknown."""
    test, train = call.constant(None, "test_size"), call.constant(None, "train_size")
    if test is not None:
        return test if isinstance(test, float) else None
    if train is not None:
        return 1 - train if isinstance(train, float) else None
    return DEFAULT_TEST_SHARE


def _shuffles(spec: Splitter, call: Call, position: int | None = None) -> bool | None:
    """None if an unknown argument decides."""
    if spec.shuffles in ("always", "never"):
        return spec.shuffles == "always"
    asked = call.constant(position, "shuffle", default=spec.shuffles == "by-default")
    return None if asked is ... else bool(asked)


def split_tables(walk: Walker, call: Call, spec: Splitter) -> Value | None:
    """A function that gives both sides of each table that it gets, as `train_test_split` does."""
    named = [call.kwargs[name] for name in ("y", "X") if isinstance(call.kwargs.get(name), Data)]
    given = [*call.args, *named] or (list(call.kwargs.values())[:1] if call.complete else [])
    args = list(takewhile(lambda each: not isinstance(each, Const | Number | Text), given))
    if args and call.name.startswith("sklearn."):  # It takes its sizes by keyword only.
        args = given
    if not args:
        return None
    shuffle, seed = _shuffles(spec, call), draw(walk, call)
    stratified = spec.stratified or not isinstance(call.arg(None, "stratify") or NONE, Const)
    split = Split(
        call.at, "holdout", call.last_name, shuffle is True, stratified=stratified, seed=seed, call=call
    )
    split.share = _share(call) if spec.respects == "nothing" or "test_size" in call.kwargs else None
    split.respects = "unknown" if shuffle is None else None if spec.respects == "nothing" else spec.respects
    size = split.share or key_of(call.arg(None, "test_size", "train_size") or Seq.of(given[len(args) :]))
    drawn = "in order" if shuffle is False else seed if seed is not None else object()
    bundles = [as_bundle(walk, arg, call.site) for arg in args]
    inputs = [with_rows(walk, bundle or arg, call) for bundle, arg in zip(bundles, args, strict=True)]
    key = ("holdout", drawn, size, stratified)
    outputs = part(walk, split, [data.table for data in inputs], key)
    results: list[Value] = []
    for bundle, data, sides in zip(bundles, inputs, outputs, strict=True):
        for side, table in enumerate(sides):
            results.append(bundle_side(bundle, key, side, split) if bundle else Data(table, data.kind))
    return Seq(Items(tuple(results), call.complete or bool(call.kwargs)))


def bundle_side(bundle: Bundle, key: Hashable, side: int, split: Split) -> Bundle:
    tables = [field.table.holding(field.table.rows.cut(key, side, split)) for field in bundle.fields]
    return bundle.holding(tables)


@method("train_test_split", Data)
def _split_dataset(walk: Walker, call: Call, data: Data) -> Value:
    seed, random = seed_of(call), call.constant(None, "shuffle") is not False
    split = Split(call.at, "holdout", call.last_name, random, seed=seed, call=call)
    [[train, test]] = part(walk, split, [data.table], ("holdout", object() if seed is None else seed))
    return Map({"train": Data(train, "frame"), "test": Data(test, "frame")})


def folds(walk: Walker, call: Call, splitter: Value | None, groups: Value | None) -> tuple[Split, Hashable]:
    """The split that a `cv=` argument or a splitter describes, and its key."""
    split = Split(walk.at(call.site), "fold", call.last_name, call=call)
    if groups is not None and not isinstance(groups, Const):
        split.groups = as_data(walk, groups, call.site).table
    if isinstance(splitter, Thing) and isinstance(splitter.spec, Splitter) and splitter.made:
        _describe(split, splitter.spec, splitter.made)
        if split.groups and split.respects == "groups":
            mention(walk, split.groups, [own_name(split.groups)], "groups", call.site)
    elif splitter is None or isinstance(splitter, Const | Number):
        count = key_of(splitter or NONE)
        split.folds = DEFAULT_FOLDS if count is None else _whole(count)
        split.respects = None if call.complete or splitter else "unknown"
    else:
        split.respects = "unknown"
    return split, ("fold", object())


def _describe(split: Split, spec: Splitter, made: Call) -> None:
    """Fill a split in from the splitter's entry and the arguments that it was made with."""
    count = made.constant(0, "n_splits", "n_folds", default=spec.folds) if spec.folds else None
    split.name, split.stratified = made.last_name, spec.stratified
    split.respects = None if spec.respects == "nothing" else spec.respects
    split.random = _shuffles(spec, made, 1) is True
    split.seed, split.folds = seed_of(made), _whole(count)
    if spec.holdout and count == 1:
        split.method, split.share = "holdout", _share(made)


def _whole(count: object) -> int | None:
    return count if type(count) is int else None


@method("split", Thing)
def split_indices(walk: Walker, call: Call, splitter: Value) -> Value | None:
    """Each pass gives the row numbers of both sides."""
    if not isinstance(splitter, Thing) or not isinstance(splitter.spec, Splitter):
        return None
    return folds_of(walk, call, splitter)


def is_a_splitter(instance: Instance) -> bool:
    """Whether its class keeps to scikit-learn's protocol for them."""
    bases = instance.cls.foreign_bases()
    return bool(instance.cls.find("get_n_splits")) or any(
        base.name.startswith("sklearn.model_selection.") and "Search" not in base.name for base in bases
    )


@method("split", Instance)
def _inherited_split(walk: Walker, call: Call, splitter: Instance) -> Value | None:
    is_own = any(each.name == "split" for each in walk.callers[-1:] if isinstance(each, Caller))
    return folds_of(walk, call, splitter) if is_a_splitter(splitter) and not is_own else None


def folds_of(walk: Walker, call: Call, splitter: Thing | Instance) -> Seq:
    groups, spec = call.arg(2, "groups"), splitter.spec if isinstance(splitter, Thing) else None
    if groups is call.arg(1, "y") and not (isinstance(spec, Splitter) and spec.respects == "groups"):
        groups = None  # The labels only fill the place.
    split, key = folds(walk, call, splitter, groups)
    data = with_rows(walk, call.arg(0, "X"), call)
    part(walk, split, [data.table], key)
    return index_pairs(split, key)


def index_pairs(split: Split, key: Hashable) -> Seq:
    numbers = Data.new(split.site, "positions").table
    cuts = [[cut for cut in side.rows.cuts if cut.split is split][:1] for side in split.outputs[0]]
    sides = [Data(numbers.holding(numbers.rows.extended(each)), "index") for each in cuts]
    return Seq.of([pair(*sides)], exact=False)


def old_style_folds(walk: Walker, splitter: Thing) -> Seq:
    """The splitters of `sklearn.cross_validation` were given the number of rows, and iterated over."""
    assert splitter.made is not None
    split, key = folds(walk, splitter.made, splitter, None)
    part(walk, split, [Data.new(split.site, "positions").table], key)
    return index_pairs(split, key)
