"""The lines of a file and the names in a folder. Nothing is known of them but where they come from, which is
enough to tell them from those of another file or folder."""

from typing import TypeGuard

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.io.places import is_open, spelled
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import HOLE, Const, Data, Text
from mlmistakes_lint.values.rows import Dataset
from mlmistakes_lint.values.table import Table

_WILDCARDS = str.maketrans("*?", HOLE * 2)


def _listed(site: Site, source: str) -> Data:
    return Data(Table.of(Dataset(site, "opaque", source=source.replace("//", "/"))))


def lines_of(file: Value, site: Site) -> Data:
    return _listed(site, spelled(file))


def is_listed(value: Value | None) -> TypeGuard[Data]:
    """Whether it is such lines or names, or one of them."""
    if not isinstance(value, Data) or not value.table.made_of("opaque"):
        return False
    return value.table.rows[0].dataset.source is not None


@function("os.listdir os.scandir")
def _names_in_folder(walk: Walker, call: Call) -> Value:
    return _listed(call.site, f"{spelled(call.arg(0, 'path'))}/{HOLE}")


@function("glob.glob glob.iglob")
def _matching(walk: Walker, call: Call) -> Value:
    return _listed(call.site, spelled(call.arg(0, "pathname")).translate(_WILDCARDS))


@method("glob rglob iterdir", Const, Text)
def _below(walk: Walker, call: Call, folder: Value) -> Value:
    pattern = spelled(call.arg(0, "pattern")).translate(_WILDCARDS)
    return _listed(call.site, f"{spelled(folder)}/{HOLE * (call.last_name == 'rglob')}{pattern}")


@method("readlines splitlines split strip", Thing, first=True)
def _lines(walk: Walker, call: Call, file: Thing) -> Value | None:
    return lines_of(file, call.site) if is_open(file) else None


@function("csv.reader csv.DictReader")
def _records(walk: Walker, call: Call) -> Value | None:
    file = call.arg(0, "f")
    return lines_of(file, call.site) if is_open(file) else None


@method("split rsplit splitlines strip rstrip lstrip lower decode", Data, first=True)
def _tidied(walk: Walker, call: Call, text: Data) -> Value | None:
    """The fields of a line are still that line."""
    is_text = call.name.startswith(".") and text.kind is None and is_listed(text)
    return Data(text.table.having(text.table.columns.some())) if is_text else None
