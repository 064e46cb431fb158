"""The transforms of torchvision and Albumentations, and the datasets of torchvision that apply them."""

from collections.abc import Hashable
from functools import partial

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Prediction, Thing
from mlmistakes_lint.interpreter.calls import invoke, new_call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.bundles import ITEMS, attached, new_bundle, read_from
from mlmistakes_lint.libraries.deriving import adjusting, as_data, with_form
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.images import scale
from mlmistakes_lint.libraries.images.pictures import augmented, converted, holds_bytes, picture, same_pixels
from mlmistakes_lint.libraries.io.bundled import folder, shipped_pictures
from mlmistakes_lint.libraries.tables import images as tables
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Const, Data, Either, Map, Seq, key_of, marks_in
from mlmistakes_lint.values.moment import tick
from mlmistakes_lint.values.table import Table

STORED = ("stored",)
"""The key under which a dataset keeps its pictures as they are on disk."""
_OTHERS = "Compose Lambda Normalize ToTensor ToDtype ConvertImageDtype ToFloat ToPILImage".split()
_TRANSFORMS = [
    f"{package}.{name}"
    for package in ("torchvision", "albumentations")
    for name in (*tables.STEADY_TRANSFORMS, *tables.RANDOM_TRANSFORMS, *tables.CHOOSERS, *_OTHERS)
]
_DEEPEST = 8

things(_TRANSFORMS)


@method("__call__", *_TRANSFORMS)
def _called(walk: Walker, call: Call, step: Thing) -> Value | None:
    """Albumentations takes keywords and gives a dict; version 2 of torchvision takes a target too."""
    given = call.arg(0, "image", "img")
    if given is None or not call.complete or isinstance(given, Seq | Map):
        return None
    result = through(walk, call.site, step, as_data(walk, given, call.site))
    if step.name.startswith("albumentations."):
        entries: dict[Hashable, Value] = dict(call.kwargs.items())
        return Map({**entries, "image": result})
    return Seq.of([result, *call.args[1:]]) if len(call.args) > 1 else result


def through(walk: Walker, site: Site, step: Value, data: Data, depth: int = 0) -> Data:
    """What any transform makes of pictures. Whatever the user's own code gives, they stay the same rows."""
    if isinstance(step, Const):
        return data
    if isinstance(step, Either):
        arms = [
            (guard, partial(through, walk, site, each, data, depth)) for guard, each in walk.options(step)
        ]
        return as_data(walk, walk.choose(arms, site), site)
    if isinstance(step, Thing) and step.made and step.name in _TRANSFORMS and depth < _DEEPEST:
        return _known(walk, site, step, step.made, data, depth)
    one = picture(walk, data.table._replace(grain="row"), of_bytes=holds_bytes(walk, data))
    result = as_data(walk, invoke(walk, step, site, one), site)
    if result.table.rows == data.table.rows and not result.table.marks(Prediction):
        table = result.table._replace(grain=data.table.grain)
        return picture(walk, table, of_bytes=holds_bytes(walk, result))
    return Data(with_form(data.table, None), "array")


def _known(walk: Walker, site: Site, step: Thing, made: Call, data: Data, depth: int) -> Data:
    name, chance = made.last_name, made.constant(None, "p", default=0.5)
    if name in ("Compose", "Lambda"):
        listed = step.param("transforms", 0) or made.arg(None, "lambd") or Data.new(site)
        if isinstance(listed, Seq) and not listed.items.exact:
            return Data(with_form(data.table, None), "array")
        for each in listed.parts() if isinstance(listed, Seq) else [listed]:
            data = through(walk, site, each, data, depth + 1)
        return data
    if name in tables.RANDOM_TRANSFORMS or name in tables.CHOOSERS:
        # A flip that always happens is as steady as one that never does, and so is a range of nothing.
        is_flip = name.endswith(("Flip", "Grayscale", "Invert", "Transpose"))
        chance = made.constant(0, "p", default=0.5) if is_flip else chance
        idle = bool(made.arguments) and all(key_of(each) == 0 for each in made.arguments)
        steady = chance == 0 or (is_flip and chance == 1) or idle
        return same_pixels(walk, data) if steady else augmented(walk, data, made, new_call(walk, site, ()))
    if name in tables.STEADY_TRANSFORMS:
        return same_pixels(walk, data)
    return _on_another_scale(walk, made, data)


def _on_another_scale(walk: Walker, made: Call, data: Data) -> Data:
    name, table, at = made.last_name, data.table, walk.at(made.site)
    if name == "ToPILImage":
        return picture(walk, scale.restored(table) if scale.division_of(table) else table, of_bytes=True)
    if name == "Normalize":
        if made.name.startswith("albumentations."):
            greatest = made.arg(2, "max_pixel_value") or Const(tables.BRIGHTEST)
            table = scale.rescaled(walk, table, scale.factor_of("/", (data, greatest)), at, "library")
        marks = marks_in(*made.arguments)
        return Data(
            scale.centred(table, made).marked(adjusting(walk, table, marks, "scales", made.site)), "array"
        )
    if name == "ToFloat":
        return Data(with_form(table, None), "array") if made.arguments else converted(walk, data, at)
    scales = made.constant(1, "scale", default=False) if name == "ToDtype" else True
    if scales is ...:
        return Data(with_form(table, None), "array")
    return converted(walk, data, at) if scales else Data(table, "array")


def _dataset(walk: Walker, call: Call, stored: tuple[Table, Table], position: int) -> Bundle:
    source = Thing(call.name, call, {STORED: new_bundle(call.at, stored)})
    transform = call.arg(position, "transform") or (NONE if call.complete else Data.new(call.site))
    return read_from(source, set_transform(walk, source, transform, call.site))


def set_transform(walk: Walker, source: Thing, transform: Value, site: Site) -> Bundle:
    stored, start = source.attributes[STORED], tick()
    images, labels = stored.parts()
    assert isinstance(images, Data) and isinstance(labels, Data)
    is_plain = source.made is not None and "loader" not in source.made.kwargs
    table = images.table if is_plain else with_form(images.table, None)
    table = through(walk, site, transform, picture(walk, table, of_bytes=is_plain)).table
    items = Data(attached(table, site, start), "array"), Data(labels.table, "array")
    walk.journal.write(source, source.attributes, "transform", transform)
    walk.journal.write(source, source.attributes, ITEMS, Seq.of(items))
    return Bundle(items)


@function("torchvision.ImageFolder")
def _image_folder(walk: Walker, call: Call) -> Value:
    return _dataset(walk, call, folder(walk, call, call.arg(0, "root"), call.arg(None, "is_valid_file")), 1)


@function(f"torchvision.{name}" for name in tables.SHIPPED_WITH_FLAG | tables.SHIPPED_WITH_SPLIT)
def _shipped(walk: Walker, call: Call) -> Value:
    default = Const(True if call.last_name in tables.SHIPPED_WITH_FLAG else "train")
    part = call.arg(1, "train", "split") or (default if call.complete else Data.new(call.site))
    return _dataset(walk, call, shipped_pictures(walk, call, part), 2)


@function("torchvision.EMNIST")
def _letters(walk: Walker, call: Call) -> Value:
    part = call.arg(None, "train") or (Const(True) if call.complete else Data.new(call.site))
    return _dataset(walk, call, shipped_pictures(walk, call, part, call.arg(1, "split")), 2)


@function("torchvision.normalize")
def _normalised(walk: Walker, call: Call) -> Value | None:
    given = call.arg(0, "tensor", "inpt")
    return Data(scale.centred(given.table, call), "array") if isinstance(given, Data) else None
