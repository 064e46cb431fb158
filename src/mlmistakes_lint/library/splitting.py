"""The splits that libraries make."""

from collections.abc import Hashable, Sequence

from mlmistakes_lint.flow.events import Call, Split
from mlmistakes_lint.flow.rows import Dataset
from mlmistakes_lint.flow.table import Table
from mlmistakes_lint.flow.values import (
    NONE,
    Bundle,
    Const,
    Data,
    Items,
    Map,
    Number,
    Seq,
    Thing,
    Value,
    key_of,
)
from mlmistakes_lint.library.data import as_bundle, as_data, mention, own_name
from mlmistakes_lint.library.ordering import seed_of
from mlmistakes_lint.library.registry import function, method
from mlmistakes_lint.library.tables.splitters import SPLITTERS
from mlmistakes_lint.walk.containers import pair
from mlmistakes_lint.walk.walker import Walker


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
    return Data(Table.of(Dataset(call.site, "opaque")).marked(data.table.columns.marks), data.kind)


def _share(call: Call) -> float | None:
    test, train = call.constant(None, "test_size"), call.constant(None, "train_size")
    if isinstance(test, float):
        return test
    return (
        None
        if test is not None
        else 1 - train
        if isinstance(train, float)
        else 0.25
        if train is None
        else None
    )


@function("sklearn.train_test_split")
def train_test_split(walk: Walker, call: Call) -> Value | None:
    if not call.args:
        return None
    shuffle, seed = call.constant(None, "shuffle", default=True), seed_of(call)
    stratified = not isinstance(call.arg(None, "stratify") or NONE, Const)
    split = Split(
        call.at, "holdout", call.last_name, shuffle is True, stratified=stratified, seed=seed, call=call
    )
    split.share = _share(call)
    if (
        (shuffle is ... and "shuffle" in call.kwargs)
        or call.name != "sklearn.train_test_split"
        or shuffle is ...
    ):
        split.respects = "unknown"
    size = split.share or key_of(call.arg(None, "test_size", "train_size") or NONE)
    draw = "in order" if shuffle is False else seed if seed is not None else object()
    bundles = [as_bundle(walk, arg, call.site) for arg in call.args]
    inputs = [with_rows(walk, bundle or arg, call) for bundle, arg in zip(bundles, call.args, strict=True)]
    key = ("holdout", draw, size, stratified)
    outputs = part(walk, split, [data.table for data in inputs], key)
    results: list[Value] = []
    for bundle, data, sides in zip(bundles, inputs, outputs, strict=True):
        for side, table in enumerate(sides):
            results.append(bundle_side(bundle, key, side, split) if bundle else Data(table, data.kind))
    return Seq(Items(tuple(results), call.complete or bool(call.kwargs)))


def bundle_side(bundle: Bundle, key: Hashable, side: int, split: Split) -> Bundle:
    tables = [field.table.holding(field.table.rows.cut(key, side, split)) for field in bundle.fields]
    return Bundle(tuple(Data(table, "array") for table in tables))


@method("train_test_split", Data)
def _split_dataset(walk: Walker, call: Call, data: Data) -> Value:
    seed = seed_of(call)
    split = Split(
        call.at, "holdout", call.last_name, call.constant(None, "shuffle") is not False, seed=seed, call=call
    )
    [[train, test]] = part(walk, split, [data.table], ("holdout", seed or object()))
    return Map({"train": Data(train, "frame"), "test": Data(test, "frame")})


@function(SPLITTERS)
def _splitter(walk: Walker, call: Call) -> Value:
    return Thing(call.name, call)


def folds(walk: Walker, call: Call, splitter: Value | None, groups: Value | None) -> tuple[Split, Hashable]:
    """The split that a `cv=` argument or a splitter describes, and its key."""
    split = Split(walk.at(call.site), "fold", call.last_name, call=call)
    if groups is not None and not isinstance(groups, Const):
        split.groups = as_data(walk, groups, call.site).table
    spec = SPLITTERS.get(splitter.name) if isinstance(splitter, Thing) else None
    if spec and isinstance(splitter, Thing) and (made := splitter.made):
        asked = call_asks_shuffle(made)
        split.name, split.respects, split.stratified = made.last_name, spec.respects, spec.stratified
        split.random = spec.shuffles == "always" or (spec.shuffles == "if asked" and asked)
        split.seed, count = (
            seed_of(made),
            made.constant(0, "n_splits", "n_folds", default=10 if spec.holdout else 5),
        )
        split.folds = count if type(count) is int else None
        if split.groups and spec.respects == "groups":
            mention(walk, split.groups, [own_name(split.groups)], "groups", call.site)
        if spec.holdout and count == 1:
            split.method, split.share = "holdout", _share(made)
    elif splitter is None or isinstance(splitter, Const | Number):
        count = splitter.value if isinstance(splitter, Const) else 5 if splitter is None else ...
        split.folds = count if type(count) is int else 5 if count is None else None
        split.respects = None if call.complete or splitter else "unknown"
    else:
        split.respects = "unknown"
    return split, ("fold", object())


def call_asks_shuffle(made: Call) -> bool:
    return made.constant(1, "shuffle", default=False) is True


@method("split", Thing)
def split_indices(walk: Walker, call: Call, splitter: Value) -> Value | None:
    """Each pass gives the row numbers of both sides."""
    if not isinstance(splitter, Thing) or splitter.name not in SPLITTERS:
        return None
    split, key = folds(walk, call, splitter, call.arg(2, "groups"))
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
