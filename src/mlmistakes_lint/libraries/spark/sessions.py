"""A Spark session, and the readers and writers of its frames."""

from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter import folding
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import as_data
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.io.saving import load_by, save
from mlmistakes_lint.libraries.tables.packages import CONVENTIONAL
from mlmistakes_lint.project.specs import Loader
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import spelling_of
from mlmistakes_lint.values.kinds import Data, Ref

_READER, _WRITER = "pyspark.DataFrameReader", "pyspark.DataFrameWriter"
_FORMATS = "csv parquet json orc"


@function(
    f"pyspark.{name}"
    for name in "appName master config remote enableHiveSupport getOrCreate getActiveSession".split()
)
def _session(walk: Walker, call: Call) -> Value:
    """Its methods, and those of its builder, are taken for functions of the package."""
    return Ref(CONVENTIONAL["spark"])


@function("pyspark.createDataFrame")
def _create(walk: Walker, call: Call) -> Value:
    return Data(as_data(walk, call.arg(0, "data"), call.site).table, "frame")


@function("pyspark.format pyspark.option pyspark.options pyspark.schema")
def _reader(walk: Walker, call: Call) -> Value:
    return Thing(_READER, call)


@method("format option options schema mode partitionBy", _READER, _WRITER)
def _configure(walk: Walker, call: Call, thing: Thing) -> Value:
    return thing


def _in_the_catalogue(name: Value | None) -> Value:
    """A table is the same one from whichever folder a job runs."""
    return folding.text(f"table://{spelling_of(name)}")


@function("pyspark.table")
def _read_table(walk: Walker, call: Call) -> Value:
    place = _in_the_catalogue(call.arg(0, "tableName"))
    return load_by(walk, replace(call, name="pyspark.table", args=[place], kwargs={}), Loader(reads="file"))


@method(f"{_FORMATS} load table", _READER)
def _read(walk: Walker, call: Call, reader: Thing) -> Value:
    if call.last_name == "table":
        return _read_table(walk, call)
    spec = Loader(reads="file" if call.args else "query")
    return load_by(walk, replace(call, name=f"pyspark.{call.last_name}"), spec)


def writer(frame: Data) -> Thing:
    return Thing(_WRITER, None, {"frame": frame})


@method(f"{_FORMATS} save saveAsTable", _WRITER)
def _write(walk: Walker, call: Call, thing: Thing) -> Value:
    target = call.arg(0, "path", "name")
    place = _in_the_catalogue(target) if call.last_name == "saveAsTable" else target
    return save(walk, call, thing.attributes["frame"], place)
