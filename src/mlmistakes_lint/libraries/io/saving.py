"""Loading and saving. What one script saves keeps its history when another loads it."""

from dataclasses import replace
from pathlib import PurePosixPath

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Loaded, Named, Saved
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.events.networks import Weights
from mlmistakes_lint.heuristics.naming import is_date, role_of, said_by
from mlmistakes_lint.interpreter.containers import copied
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.ordering import by_time
from mlmistakes_lint.libraries.deriving import all_strings, as_data, column_names, has_rows, is_received
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.io.places import Files, Place, place_of, spelled
from mlmistakes_lint.libraries.io.stages import last_saved, saved_nearby
from mlmistakes_lint.libraries.tables import files
from mlmistakes_lint.project.specs import Loader, Saver
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import HOLE, NONE, Data, Either, Items, Kind, Map, Seq, key_of, text_of
from mlmistakes_lint.values.marks import BY_DATE, Ordered
from mlmistakes_lint.values.rows import Dataset, Role
from mlmistakes_lint.values.table import Table

_UNPICKLING = ("pickle.load", "joblib.load")
_TEXT = "a table as text"


def _role(path: str) -> Role | None:
    parts = PurePosixPath(path.replace(HOLE, " ")).parts
    return role_of(parts[-1].partition(".")[0]) if parts else None


def snapshot(value: Value, made: dict[Value, Value] | None = None) -> Value:
    """As in a pickle, a container that occurs twice is copied once."""
    if isinstance(value, Data):
        return Data(value.table, value.kind)
    if isinstance(value, Estimator):
        return Estimator(**{**vars(value), "attributes": dict(value.attributes), "original": value.root})
    if isinstance(value, Weights):
        return replace(value, live=False)
    if not isinstance(value, Seq | Map | Either):
        return copied(value)
    made = made or {}
    if value not in made:
        made[value] = value  # What a container that holds itself sees.
        parts = tuple(snapshot(part, made) for part in value.parts())
        if isinstance(value, Seq):
            made[value] = Seq(Items(parts, value.items.exact), value.kind)
        elif isinstance(value, Either):
            made[value] = Either(parts, value.guards)
        else:
            made[value] = Map(dict(zip(value.entries, parts, strict=True)), name=value.name)
    return made[value]


def save(walk: Walker, call: Call, value: Value | None, file: Value | None, suffix: str = "") -> Value:
    path, place = spelled(file), place_of(walk, file, suffix)
    walk.state(Files).saved[place] = walk.record(Saved(call.at, place.path, snapshot(value or NONE)))
    if isinstance(value, Data) and has_rows(value.table) and (role := _role(path)):
        walk.record(Named(walk.guessing(call.site, said_by(path, role)), path, role, value.table))
    return NONE


def is_made_by_the_project(walk: Walker, call: Call, file: Value | None) -> bool:
    return last_saved(walk, place_of(walk, file), call) is not None


def load(walk: Walker, call: Call, kind: Kind | None) -> Value:
    file = call.arg(0, *files.PATH_KEYWORDS)
    if text := as_serialised(file):
        return Data(text.table, kind or text.kind)
    path, place = spelled(file), place_of(walk, file)
    saved = last_saved(walk, place, call)
    value = snapshot(saved.value) if saved else None
    if value is None and call.name in _UNPICKLING:
        value = saved_nearby(walk, place, call)
    if isinstance(value, Data) and kind:
        value.kind = kind
    elif value is None or kind:
        value = Data(Table.of(_dataset(walk, call, path, place)), kind)
        if role := _role(path):
            walk.record(Named(walk.guessing(call.site, said_by(path, role)), path, role, value.table))
    if isinstance(value, Data) and kind == "frame":
        value.table = _as_asked(call, value.table)
    walk.record(Loaded(call.at, place.path, snapshot(value), saved))
    return value


def _dataset(walk: Walker, call: Call, path: str, place: Place) -> Dataset:
    """Reading a file again gives the same rows. Another script may be run with other settings."""
    dataset = Dataset(call.site, "file", path, _role(path), call, source=path)
    dataset.role_basis = (Guess(call.site, said_by(path, dataset.role)),) if dataset.role else ()
    part = tuple(key_of(call.kwargs[name]) for name in files.PARTIAL_READ_KEYWORDS if name in call.kwargs)
    again = isinstance(place.key, str) and len(call.args) < 2 and call.name != "pickle.load"
    dataset.received = is_received(call.arg(0, *files.PATH_KEYWORDS))
    key = place, part, None if place.path else walk.scripts[-1]
    return walk.state(Files).datasets.setdefault(key, dataset) if again else dataset


def _as_asked(call: Call, table: Table) -> Table:
    """A frame after the reader's `usecols`, `parse_dates` and `index_col`."""
    columns = _wanted_columns(call, table.columns)
    dates = [name for name in column_names(call.arg(None, "parse_dates")) or [] if isinstance(name, str)]
    for name in dates:
        columns = columns.put(name, columns.get(name)._replace(dated=True))
    index = column_names(call.arg(None, "index_col")) if "index_col" in call.kwargs else []
    if index is None:
        return table.having(columns.some())
    if index and index[0] is not None and index[0] is not False:
        columns = columns.drop(index) if isinstance(index[0], str) else columns.some()
        parsed = index[0] in dates or call.constant(None, "parse_dates") is True
        if parsed or is_date(index[0]):
            at = call.at if parsed else by_time(call.at, table, index[0])
            table = table.knowing(Ordered(at, BY_DATE, table.rows))
    return table.having(columns)


def _wanted_columns(call: Call, columns: Columns) -> Columns:
    """The columns come in the file's order, not the list's, so their positions stay unknown."""
    wanted = call.arg(None, "usecols", "columns")
    if wanted is None:
        return columns
    names = column_names(wanted)
    if names is None or not all_strings(names):
        return columns.some()
    return columns.select(names)._replace(rest=Column())


def load_by(walk: Walker, call: Call, spec: Loader) -> Value:
    if spec.reads == "file" or (spec.reads == "unknown" and len(call.arguments) == 1):
        return load(walk, call, None if spec.gives == "anything" else spec.gives)
    table = _downloaded(call, prices=spec.reads == "prices").table
    return Data(table, None if spec.gives == "anything" else spec.gives)


def _downloaded(call: Call, *, prices: bool) -> Data:
    table = Table.of(Dataset(call.site, "file", load=call, source=" ".join(map(text_of, call.arguments))))
    if prices:
        table = table.knowing(Ordered(call.at, "downloaded as market prices", table.rows, in_order=True))
    return Data(table, "frame")


@method("history", "yfinance.Ticker")
def _history(walk: Walker, call: Call, ticker: Thing) -> Value:
    return _downloaded(call, prices=True)


things("builtins.open io.open codecs.open gzip.open csv.writer yfinance.Ticker")


@method(files.WRITING_METHODS, Data)
def _write(walk: Walker, call: Call, data: Data) -> Value:
    file = call.arg(0, *files.PATH_KEYWORDS)
    result = save(walk, call, data, None if _adds_to_store(walk, call, file) else file)
    return Thing(_TEXT, call, {"table": snapshot(data)}) if file is None and call.complete else result


def as_serialised(value: Value | None) -> Data | None:
    """The table in the text that `to_json` or `to_csv` gives if it has no file to write."""
    table = value.attributes["table"] if isinstance(value, Thing) and value.name == _TEXT else None
    return table if isinstance(table, Data) else None


def _adds_to_store(walk: Walker, call: Call, file: Value | None) -> bool:
    """An HDF file holds a table under each key, and this leaves the ones that were read from it alone."""
    if call.last_name != "to_hdf" or call.constant(2, "mode") == "w":
        return False
    reads = (each for each in walk.flow.events if isinstance(each, Call) and each.name == "pandas.read_hdf")
    keys = {each.constant(1, "key") for each in reads if spelled(each.arg(0, "path_or_buf")) == spelled(file)}
    return bool(keys) and keys.isdisjoint((None, call.constant(1, "key")))


@method("writerows", "csv.writer")
def _write_rows(walk: Walker, call: Call, writer: Thing) -> Value:
    return save(walk, call, as_data(walk, call.arg(0), call.site), writer.param("csvfile", 0))


@function("pickle.loads")
def _unpickle(walk: Walker, call: Call) -> Value | None:
    """The bytes that were read from a file stand for it."""
    return load(walk, call, None) if isinstance(call.arg(0), Thing) else None


def dump(walk: Walker, call: Call, spec: Saver) -> Value:
    return save(walk, call, call.given(spec.value), call.given(spec.path), spec.suffix)


@function("numpy.savez numpy.savez_compressed")
def _dump_several(walk: Walker, call: Call) -> Value:
    return save(walk, call, Map(dict(call.kwargs.items())), call.arg(0, "file"), ".npz")


@method("save save_model", Estimator)
def _save_model(walk: Walker, call: Call, model: Estimator) -> Value:
    return save(walk, call, model, call.arg(0, *files.PATH_KEYWORDS))
