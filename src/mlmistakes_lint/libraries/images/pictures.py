"""Single pictures: the functions that read, resize and convert them."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.inputs import Augmented
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import has_rows, with_form
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.images import scale
from mlmistakes_lint.libraries.tables import images as tables
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns
from mlmistakes_lint.values.kinds import Data, Ref, text_of
from mlmistakes_lint.values.moment import Event, Moment
from mlmistakes_lint.values.rows import Dataset
from mlmistakes_lint.values.table import Table

_KEYWORDS = ("img", "image", "images", "src", "pic", "inpt", "x")


class _Bytes(set[Data]):
    """The pictures that are known to hold whole numbers. Conversions divide only those."""


def picture(walk: Walker, table: Table, *, of_bytes: bool) -> Data:
    data = Data(table, "array")
    if of_bytes:
        walk.state(_Bytes).add(data)
    return data


def holds_bytes(walk: Walker, data: Data) -> bool:
    """`/=` changes the very value, so its form must agree."""
    return data in walk.state(_Bytes) and scale.division_of(data.table) is None


def same_pixels(walk: Walker, data: Data) -> Data:
    return picture(walk, data.table, of_bytes=holds_bytes(walk, data))


def converted(walk: Walker, data: Data, at: Moment) -> Data:
    """As floats from 0 to 1, if they were bytes."""
    if holds_bytes(walk, data):
        return Data(scale.divided(walk, data.table, at, "library"), "array")
    guessed = walk.guessing(at.site, "this conversion gets bytes, and so divides them by 255")
    return Data(scale.perhaps_divided(data.table, guessed), "array")


def augmented(walk: Walker, data: Data, step: Event, call: Call) -> Data:
    mark = walk.record(Augmented(walk.at(call.site), step))
    return picture(walk, data.table.knowing(mark), of_bytes=holds_bytes(walk, data))


def given_picture(call: Call) -> Data | None:
    given = call.arg(0, *_KEYWORDS)
    return given if isinstance(given, Data) else None


def _asks_for_floats(value: Value | None) -> bool:
    return isinstance(value, Ref) and "float" in value.name


@function([*tables.READERS, "matplotlib.imread"])
def _read(walk: Walker, call: Call) -> Value | None:
    """A picture belongs to the row that names its file."""
    named_by = call.arg(0)
    dataset = Dataset(call.site, "opaque", load=call, pictures=True)
    table = Table.of(dataset)._replace(grain="row")
    if isinstance(named_by, Data) and has_rows(named_by.table) and named_by.table.grain == "row":
        table = named_by.table.having(Columns.all_of(dataset))
    is_png = text_of(named_by).lower().endswith(".png")
    if _asks_for_floats(call.arg(None, "dtype")) or (call.name == "matplotlib.imread" and is_png):
        return Data(scale.divided(walk, table, call.at, "library"), "array")
    if call.name == "matplotlib.imread" or not {"as_gray", "as_grey", "dtype"}.isdisjoint(call.kwargs):
        return Data(with_form(table, None), "array")
    return picture(walk, table, of_bytes=True)


@function(tables.KEEP_BYTES | tables.KEEP_SCALE)
def _kept(walk: Walker, call: Call) -> Value | None:
    data = given_picture(call)
    if data is None or data.unknown:
        return None
    return same_pixels(walk, data) if call.name in tables.KEEP_BYTES else Data(data.table, "array")


@method("convert resize crop rotate transpose copy array asarray flip fliplr flipud rot90", Data, first=True)
def _rearranged(walk: Walker, call: Call, data: Data) -> Value | None:
    if not data.table.of_pictures:
        return None
    retyped = call.last_name.endswith("array") and (call.args or "dtype" in call.kwargs)
    return Data(data.table, "array") if retyped else same_pixels(walk, data)


@function(tables.CONVERTERS)
def _converted(walk: Walker, call: Call) -> Value | None:
    data = given_picture(call)
    if data is None or data.unknown:
        return None
    kept = call.constant(None, "preserve_range", default=False)
    if kept is True:
        return Data(data.table, "array")
    to_floats = call.last_name != "convert_image_dtype" or _asks_for_floats(call.arg(1, "dtype"))
    # Without interpolation scikit-image keeps the type.
    plain = kept is False and to_floats and call.constant(None, "order", default=1) not in (0, ...)
    return converted(walk, data, call.at) if plain else Data(with_form(data.table, None), "array")


@function(tables.RANDOM_FUNCTIONS)
def _at_random(walk: Walker, call: Call) -> Value | None:
    data = given_picture(call)
    return data and augmented(walk, data, call, call)


@method("mul_", Data)
def _multiplied_in_place(walk: Walker, call: Call, data: Data) -> Value:
    walk.journal.set(data, "table", scale.rescaled(walk, data.table, call.arg(0), call.at, "operator"))
    return data
