"""How Keras serves pictures: `ImageDataGenerator`, and `image_dataset_from_directory`."""

from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.inputs import Augmented
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.bundles import attached, new_bundle, reshuffled
from mlmistakes_lint.libraries.deriving import with_form
from mlmistakes_lint.libraries.estimators.predicting import given_examples
from mlmistakes_lint.libraries.estimators.splitting import bundle_side, part, with_rows
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.images import scale
from mlmistakes_lint.libraries.images.transforms import through
from mlmistakes_lint.libraries.io.bundled import folder
from mlmistakes_lint.libraries.tables import images as tables
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import NONE, Bundle, Const, Data, Seq, key_of
from mlmistakes_lint.values.moment import tick
from mlmistakes_lint.values.rows import Dataset
from mlmistakes_lint.values.table import Table

_GENERATOR = "keras.ImageDataGenerator"
_SIDES = {"training": 0, "validation": 1}


def _is_on(setting: Value | None) -> bool:
    return isinstance(setting, Seq) or (isinstance(setting, Const) and bool(setting.value))


def _prepared(walk: Walker, call: Call, generator: Thing, images: Table) -> Table:
    """A generator changes each picture at random, calls the user's function, rescales and centres."""
    made, start = generator.made, tick()
    assert made is not None
    if any(_is_on(generator.param(name)) for name in tables.RANDOM_SETTINGS):
        images = images.knowing(Augmented(walk.at(call.site), made))
    images = through(
        walk, call.site, generator.param("preprocessing_function") or NONE, Data(images, "array")
    ).table
    factor = generator.param("rescale")
    if factor and key_of(factor) not in (None, 0):
        at = walk.at(made.arg_site(None, "rescale") or made.site)
        images = scale.rescaled(walk, images, factor, at, "setting")
    if any(key_of(generator.param(name) or NONE) not in (None, False) for name in tables.CENTRING_SETTINGS):
        images = with_form(images, None)
    return attached(images if made.complete else with_form(images, None), call.site, start)


def _sides(walk: Walker, call: Call, bundle: Bundle, seed: object) -> list[Bundle]:
    """The training and the validation subset. `seed` is None where the files are not shuffled first."""
    split = Split(call.at, "holdout", "validation_split", seed is not None, seed=seed, call=call)
    key = ("subset", seed)
    part(walk, split, [field.table for field in bundle.fields], key)
    return [bundle_side(bundle, key, side, split) for side in (0, 1)]


def _asked_for(walk: Walker, call: Call, bundle: Bundle, seed: object = None) -> Bundle:
    subset = call.constant(None, "subset")
    if subset in _SIDES:
        return _sides(walk, call, bundle, seed)[_SIDES[subset]]
    if subset is None:
        return bundle
    rows = bundle.fields[0].table.rows.derived(call.at, "which subset is asked for")
    return bundle.holding(field.table.holding(rows) for field in bundle.fields)


@method("flow flow_from_directory flow_from_dataframe", _GENERATOR)
def _flow(walk: Walker, call: Call, generator: Thing) -> Value:
    labels: Table | None
    if call.last_name == "flow":
        images, labels = given_examples(walk, call)
    elif call.last_name == "flow_from_directory":
        images, labels = folder(walk, call, call.arg(0, "directory"), call.arg(3, "classes"))
    else:
        frame = with_rows(walk, call.arg(0, "dataframe"), call).table
        images = frame.having(Columns.all_of(Dataset(call.site, "opaque", pictures=True)))
        labels = frame.having(Columns.one(Column(form=None)))
    images = _prepared(walk, call, generator, images)
    stored = _asked_for(walk, call, new_bundle(call.at, [images, labels] if labels else [images]))
    shuffles = call.constant(
        {"flow": 3, "flow_from_directory": 6}.get(call.last_name), "shuffle", default=True
    )
    return replace(reshuffled(stored, call.at) if shuffles is True else stored, over=stored)


@method("fit", _GENERATOR)
def _fit_generator(walk: Walker, call: Call, generator: Thing) -> Value:
    return NONE


@function("keras.image_dataset_from_directory keras.text_dataset_from_directory")
def _from_directory(walk: Walker, call: Call) -> Value:
    """With `shuffle` the files are shuffled before they are split, and a few at a time on each pass."""
    tables = folder(walk, call, call.arg(0, "directory"), call.arg(None, "class_names"))
    unlabelled = (
        call.constant(1, "labels", default="") is None or call.constant(2, "label_mode", default="") is None
    )
    bundle = new_bundle(call.at, tables[:1] if unlabelled else tables)
    shuffles = call.constant(None, "shuffle", default=True)
    seed = call.constant(None, "seed")
    seed = None if shuffles is False else "unknown" if ... in (shuffles, seed) or seed is None else seed

    def served(side: Bundle) -> Bundle:
        return reshuffled(side, call.at) if shuffles is True else side

    if call.constant(None, "subset") == "both":
        return pair(*map(served, _sides(walk, call, bundle, seed)))
    return served(_asked_for(walk, call, bundle, seed))
