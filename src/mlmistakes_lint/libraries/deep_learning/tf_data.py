"""The input pipelines of `tf.data`. Each method gives a new dataset."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.interpreter.calls import invoke
from mlmistakes_lint.interpreter.containers import any_item, pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.combining import stacked
from mlmistakes_lint.libraries.dataframes.row_selection import picked_row, select_rows, subset
from mlmistakes_lint.libraries.deep_learning import bundles
from mlmistakes_lint.libraries.deep_learning.hub_datasets import named_split
from mlmistakes_lint.libraries.deriving import along_columns, as_data, has_rows, in_its_place
from mlmistakes_lint.libraries.estimators.splitting import bundle_side, part
from mlmistakes_lint.libraries.handlers import ANY, function, method
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import NONE, Bundle, Data, Map, Number, Seq, Slice, key_of
from mlmistakes_lint.values.marks import Reordered, Reshuffled
from mlmistakes_lint.values.moment import tick


@function("tensorflow.TFRecordDataset tensorflow.TextLineDataset tensorflow.list_files")
def _from_files(walk: Walker, call: Call) -> Value:
    given = call.arg(0, "filenames", "file_pattern")
    table = given.table if isinstance(given, Data) and given.table.rows.cuts else Data.new(call.site).table
    bundle = bundles.new_bundle(call.at, [table])
    shuffles = call.last_name == "list_files" and call.constant(1, "shuffle") in (None, True)
    return bundles.reshuffled(bundle, call.at) if shuffles else bundle


@function("tensorflow.from_generator")
def _generated(walk: Walker, call: Call) -> Value | None:
    """It is followed if the generator goes through the rows of a table."""
    start, given = tick(), call.arg(3, "args") or NONE
    examples = invoke(walk, call.arg(0, "generator") or NONE, call.site, *given.parts())
    first = next(iter(examples.parts()), NONE)
    fields = [in_its_place(each.table, start) for each in bundles.fields_of(walk, first, call.site)]
    like = next((each for each in fields if each.grain == "row" and has_rows(each)), None)
    if like is None:
        return None
    return bundles.new_bundle(call.at, [bundles.whole(each, like, own=each is like) for each in fields])


@function("tensorflow.make_one_shot_iterator tensorflow.make_initializable_iterator")
def _iterator(walk: Walker, call: Call) -> Value | None:
    return bundles.as_bundle(walk, call.arg(0, "dataset"), call.site)


@function("tensorflow_datasets.load")
def _from_catalogue(walk: Walker, call: Call) -> Value | None:
    def dataset(spelled: object) -> Bundle:
        table = named_split(walk, call, spelled).table
        supervised = call.constant(None, "as_supervised") is True
        return bundles.new_bundle(call.at, [table, table.having(Columns.one(Column()))][: 1 + supervised])

    asked = call.arg(None, "split") or NONE
    if asked is NONE:
        loaded: Value = Map({name: dataset(name) for name in ("train", "validation", "test")})
    elif isinstance(asked, Seq):
        loaded = Seq.of([dataset(key_of(each)) for each in asked.parts()], exact=asked.items.exact)
    else:
        loaded = dataset(key_of(asked))
    described = call.constant(None, "with_info", default=False)
    return None if described is ... else pair(loaded, Data.new(call.site)) if described else loaded


@function("tensorflow.zip")
def _zipped(walk: Walker, call: Call) -> Value | None:
    given = [each for arg in call.arguments for each in (arg.parts() if isinstance(arg, Seq) else [arg])]
    if not given or not all(isinstance(each, Bundle) for each in given):
        return None
    return Bundle(tuple(Data(as_data(walk, each, call.site).table, "array") for each in given))


@function("tensorflow.gather")
def _gathered(walk: Walker, call: Call) -> Value | None:
    """Row numbers pick rows, as they do in brackets."""
    data, index = call.arg(0, "params"), call.arg(1, "indices")
    if not (isinstance(data, Data) and isinstance(index, Data) and index.kind == "index"):
        return None
    if len(call.args) > 2 or "batch_dims" in call.kwargs or along_columns(call, None) is not False:
        return None
    return Data(select_rows(walk, data.table, index, call.site), "array")


@function("keras.split_dataset")
def _split(walk: Walker, call: Call) -> Value | None:
    """It reads all the examples once, so a later pass cannot mix the sides."""
    bundle = bundles.as_bundle(walk, call.arg(0, "dataset"), call.site)
    if bundle is None:
        return None
    split = Split(call.at, "holdout", call.last_name, call.constant(3, "shuffle") is True, call=call)
    bundle, key = _settled(bundle), ("holdout", object())
    part(walk, split, [field.table for field in bundle.fields], key)
    return pair(bundle_side(bundle, key, 0, split), bundle_side(bundle, key, 1, split))


def _settled(bundle: Bundle) -> Bundle:
    """In one order from now on."""
    order = bundle.fields[0].table.order
    settled = Reordered(order.at, object(), random=True) if isinstance(order, Reshuffled) else order
    return bundles.in_order(bundle, settled)


@method("shuffle", Bundle)
def _shuffle(walk: Walker, call: Call, bundle: Bundle) -> Value:
    if call.constant(0, "buffer_size") == 1:
        return bundles.another(bundle)
    anew = call.constant(2, "reshuffle_each_iteration") in (None, True) and bool(call.arguments)
    shuffled = bundles.reshuffled(bundle, call.at)
    return shuffled if anew else _settled(shuffled)


@method("cache", Bundle)
def _cache(walk: Walker, call: Call, bundle: Bundle) -> Value:
    return _settled(bundle)


@method("take skip", Bundle)
def _some_batches(walk: Walker, call: Call, bundle: Bundle) -> Value:
    count = call.arg(0, "count") or walk.number()
    if key_of(count) == -1:
        return bundles.another(bundle)
    return subset(
        walk, bundle, Slice(None, count) if call.last_name == "take" else Slice(count, None), call.site
    )


@method("filter shard take_while", Bundle)
def _some_examples(walk: Walker, call: Call, bundle: Bundle) -> Value:
    """The test is not read, so two of them are taken to be two sides of a split."""
    return subset(walk, bundle, Data.new(call.site), call.site)


@method("concatenate", Bundle)
def _concatenated(walk: Walker, call: Call, bundle: Bundle) -> Value | None:
    other = call.arg(0, "dataset")
    if not isinstance(other, Bundle) or len(other.fields) != len(bundle.fields):
        return None
    pairs = zip(bundle.fields, other.fields, strict=True)
    return bundle.holding(stacked(call, [mine.table, theirs.table]) for mine, theirs in pairs)


@method("map", Bundle)
def _map(walk: Walker, call: Call, bundle: Bundle) -> Value:
    """The function gets the fields of one example. Whatever it gives belongs to that example's row."""
    start, like = tick(), bundle.fields[0].table
    example = [Data(picked_row(field.table), "array") for field in bundle.fields]
    if len(example) == 1:
        example[0].kind = None  # It may be a dict, or a record yet to be parsed.
    result = invoke(walk, call.arg(0, "map_func") or NONE, call.site, *example)
    fields = bundles.fields_of(walk, result, call.site) or example
    if not isinstance(result, Seq) and not any(each.table.rows == like.rows for each in fields):
        unknown = Columns({}, Column(form=None))
        return bundle.holding(field.table.having(unknown) for field in bundle.fields)
    tables = (bundles.whole(each.table, like, own=each.table.rows == like.rows) for each in fields)
    return Bundle(tuple(Data(bundles.attached(table, call.site, start), "array") for table in tables))


@method(ANY, Bundle)
def _same_batches(walk: Walker, call: Call, bundle: Bundle) -> Value:
    if call.last_name in ("next", "get_next", "__next__"):
        return any_item(walk, bundle, call.site)
    if call.last_name in ("cardinality", "__len__", "num_row", "num_data"):
        return Number(bundle.fields[0].table.rows)
    return bundle.fields[-1] if call.last_name == "get_label" else bundles.another(bundle)
