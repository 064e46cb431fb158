"""Loading and saving. What one script saves keeps its history when another loads it."""

import os
from collections.abc import Hashable
from functools import partial
from pathlib import Path, PurePosixPath

from mlmistakes_lint.flow.columns import Column
from mlmistakes_lint.flow.events import Call, Loaded, Named, Saved
from mlmistakes_lint.flow.marks import Ordered
from mlmistakes_lint.flow.naming import is_date, role_of
from mlmistakes_lint.flow.record import Flow
from mlmistakes_lint.flow.rows import Dataset, Role
from mlmistakes_lint.flow.table import Table
from mlmistakes_lint.flow.values import (
    HOLE,
    NONE,
    Data,
    Estimator,
    Items,
    Kind,
    Map,
    Seq,
    Thing,
    Value,
    key_of,
    text_of,
)
from mlmistakes_lint.library.data import column_names, has_rows
from mlmistakes_lint.library.registry import function, method
from mlmistakes_lint.library.tables import files
from mlmistakes_lint.walk.containers import copied
from mlmistakes_lint.walk.modules import run_program
from mlmistakes_lint.walk.walker import Walker

MOST_WRITERS = 16
"""Of the scripts that seem to write a file of one base name, this many are tried."""
LONGEST_CHAIN = 6
"""Of scripts that each load what the one before has saved."""
_ALONE = "follows no saved files"


def spelled(value: Value | None) -> str:
    """The path in a string, or behind an open file."""
    if isinstance(value, Thing) and value.name.endswith(".open") and value.made:
        return spelled(value.made.receiver or value.made.arg(0, "file"))
    return text_of(value).replace("\\", "/")


def resolved(walk: Walker, path: str) -> str | None:
    """A relative path starts at the running script's folder, or above it if that only holds code."""
    if HOLE in path or "://" in path or len(path) > 255:
        return None
    folder = walk.scripts[-1].parent
    first = PurePosixPath(path).parts[:1]
    if first != ("..",) and len(PurePosixPath(path).parts) > 1:
        while (
            folder.name in files.CODE_FOLDERS
            and folder != walk.project.root
            and not (folder / first[0]).is_dir()
        ):
            folder = folder.parent
    return os.path.normpath(folder / path)


def _role(path: str) -> Role | None:
    parts = PurePosixPath(path.replace(HOLE, " ")).parts
    return role_of(parts[-1].partition(".")[0]) if parts else None


def snapshot(value: Value) -> Value:
    if isinstance(value, Data):
        return Data(value.table, value.kind)
    if isinstance(value, Estimator):
        return Estimator(**{**vars(value), "attributes": dict(value.attributes), "original": value.root})
    if isinstance(value, Seq):
        return Seq(Items(tuple(map(snapshot, value.items.values)), value.items.exact), value.kind)
    if isinstance(value, Map):
        return Map({key: snapshot(each) for key, each in value.entries.items()})
    return copied(value)


def save(walk: Walker, call: Call, value: Value | None, file: Value | None, suffix: str = "") -> Value:
    path = spelled(file)
    saved = Saved(
        call.at, resolved(walk, path if path.endswith(suffix) else path + suffix), snapshot(value or NONE)
    )
    walk.memory["saved", saved.path] = walk.record(saved)
    if isinstance(value, Data) and has_rows(value.table) and (role := _role(path)):
        walk.record(Named(call.at, path, role, value.table))
    return NONE


def _saved(walk: Walker, path: str | None, call: Call) -> Saved | None:
    if path is None:
        return None
    if ("saved", path) not in walk.memory and (script := _writer(walk, path)):
        walk.memory["ran", script] = True
        with walk.entering(walk.frame, afresh=True):
            run_program(walk, script)
    saved: Saved | None = walk.memory.get(("saved", path))
    return saved if saved and (saved.can_meet(call) or saved.site.path != call.site.path) else None


def _writer(walk: Walker, path: str) -> Path | None:
    """The first script of the project that makes this file, and has not been walked yet."""
    if (
        _ALONE in walk.memory
        or len(walk.scripts) > LONGEST_CHAIN
        or not Path(path).is_relative_to(walk.project.root)
    ):
        return None
    for script in walk.project.writers_of(Path(path).name, files.SAVING)[:MOST_WRITERS]:
        fresh = script not in walk.scripts and ("ran", script) not in walk.memory
        if fresh and path in walk.project.once(("made by", script), partial(_made_by, walk, script)):
            return script
    return None


def _made_by(walk: Walker, script: Path) -> set[str | None]:
    """The files that a script writes without having read them first."""
    source = walk.project.source(script)
    if source is None:
        return set()
    alone = Walker(Flow(source), walk.project, walk.semantics)
    alone.memory[_ALONE], alone.frame = True, walk.frame
    run_program(alone, script)
    read = {each.path for each in alone.flow.all(Loaded) if each.saved is None}
    return {each.path for each in alone.flow.all(Saved)} - read


def load(walk: Walker, call: Call, kind: Kind | None) -> Value:
    path = spelled(call.arg(0, *files.PATH_KEYWORDS))
    place = resolved(walk, path)
    saved = _saved(walk, place, call)
    value = snapshot(saved.value) if saved else None
    if isinstance(value, Data) and kind:
        value.kind = kind
    elif value is None or kind:
        value = Data(Table.of(_dataset(walk, call, path, place)), kind)
        if role := _role(path):
            walk.record(Named(call.at, path, role, value.table))
    if isinstance(value, Data) and kind == "frame":
        value.table = _as_asked(call, value.table)
    walk.record(Loaded(call.at, place, snapshot(value), saved))
    return value


def _dataset(walk: Walker, call: Call, path: str, place: str | None) -> Dataset:
    """Reading a file again gives the same rows."""
    dataset = Dataset(call.site, "file", path, _role(path), call)
    part = tuple(key_of(call.kwargs[name]) for name in files.PARTIAL_READ_KEYWORDS if name in call.kwargs)
    again = place is not None and len(call.args) < 2 and call.name != "pickle.load"
    known: Dataset = walk.memory.setdefault(("dataset", place, part), dataset) if again else dataset
    return known


def _as_asked(call: Call, table: Table) -> Table:
    columns = table.columns
    dates = [name for name in column_names(call.arg(None, "parse_dates")) or [] if isinstance(name, str)]
    if wanted := call.arg(None, "usecols", "columns"):
        names = column_names(wanted)
        listed = names is not None and all(isinstance(name, str) for name in names)
        # The columns come in the file's order, not the list's, so their positions stay unknown.
        columns = columns.select(names or ())._replace(rest=Column()) if listed else columns.some()
    for name in dates:
        columns = columns.put(name, columns.get(name)._replace(dated=True))
    index: list[Hashable] | None = (
        column_names(call.arg(None, "index_col")) if "index_col" in call.kwargs else []
    )
    if index and index[0] is not None and index[0] is not False:
        named = isinstance(index[0], str)
        columns = columns.drop(index) if named else columns.some()
        if is_date(index[0]) or index[0] in dates or call.constant(None, "parse_dates") is True:
            table = table.knowing(Ordered(call.at, "indexed by date", table.rows))
    return table.having(columns.some() if index is None else columns)


@function(files.FRAME_READERS)
def _read_frame(walk: Walker, call: Call) -> Value:
    return load(walk, call, None if call.name == "pandas.read_pickle" else "frame")


@function(files.ARRAY_READERS | files.OBJECT_READERS)
def _read_other(walk: Walker, call: Call) -> Value:
    return load(walk, call, "array" if call.name in files.ARRAY_READERS else None)


@function(files.QUERIES | files.MARKET_DATA)
def query(walk: Walker, call: Call) -> Value:
    table = Table.of(Dataset(call.site, "file", load=call))
    if call.name in files.MARKET_DATA:
        table = table.knowing(Ordered(call.at, "downloaded as market prices", table.rows, in_order=True))
    return Data(table, "frame")


@method("history", "yfinance.Ticker")
def _history(walk: Walker, call: Call, ticker: Thing) -> Value:
    table = Table.of(Dataset(call.site, "file", load=call))
    return Data(
        table.knowing(Ordered(call.at, "downloaded as market prices", table.rows, in_order=True)), "frame"
    )


@function("builtins.open gzip.open yfinance.Ticker")
def _open(walk: Walker, call: Call) -> Value:
    return Thing(call.name, call)


@method(files.WRITING_METHODS, Data)
def _write(walk: Walker, call: Call, data: Data) -> Value:
    return save(walk, call, data, call.arg(0, *files.PATH_KEYWORDS))


@function(files.WRITING_FUNCTIONS)
def _dump(walk: Walker, call: Call) -> Value:
    value, file = files.WRITING_FUNCTIONS[call.name]
    suffix = ".npy" if call.name == "numpy.save" else ""
    return save(
        walk, call, call.arg(value, "arr", "value", "obj", "X"), call.arg(file, *files.PATH_KEYWORDS), suffix
    )


@function("numpy.savez numpy.savez_compressed")
def _dump_several(walk: Walker, call: Call) -> Value:
    return save(walk, call, Map(dict(call.kwargs.items())), call.arg(0, "file"), ".npz")


@method("save save_model", Estimator)
def _save_model(walk: Walker, call: Call, model: Estimator) -> Value:
    return save(walk, call, model, call.arg(0, *files.PATH_KEYWORDS))
