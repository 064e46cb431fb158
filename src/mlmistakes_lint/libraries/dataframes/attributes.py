"""The attributes of data and of libraries' objects."""

from dataclasses import dataclass

from mlmistakes_lint.events.calls import Call, Inspected
from mlmistakes_lint.events.models import Estimator, Learned, Thing
from mlmistakes_lint.interpreter.objects import Instance, Method
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.column_names import some
from mlmistakes_lint.libraries.dataframes.frames import relabelled
from mlmistakes_lint.libraries.dataframes.grouping import Grouped
from mlmistakes_lint.libraries.dataframes.indexing import Indexer, all_names, read_column, write_columns
from mlmistakes_lint.libraries.dataframes.ordering import indexed_by
from mlmistakes_lint.libraries.dataframes.pointwise import transposed
from mlmistakes_lint.libraries.dataframes.series import Rolling
from mlmistakes_lint.libraries.deriving import (
    as_data,
    change,
    derived,
    has_rows,
    is_string,
    only,
    received,
    suppose,
)
from mlmistakes_lint.libraries.estimators.methods import estimator_attribute
from mlmistakes_lint.libraries.handlers import ANY, method
from mlmistakes_lint.libraries.tables import operations, packages
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import NO_MARKS, Column, Columns
from mlmistakes_lint.values.kinds import Const, Data, Names, Number, Selection
from mlmistakes_lint.values.marks import Statistic

_NOT_OF_A_COLUMN = ("columns", "dtypes", "groupby", "select_dtypes", "loc", "iloc")
"""A member of something unknown is taken for a frame when it is used like this, else for a column."""


@dataclass(eq=False)
class Shape(Value):
    length: Value


@dataclass(eq=False)
class Accessor(Value):
    """`.str`, `.dt` or `.cat`: whatever is asked of it is computed from the one column."""

    result: Data


@method(ANY, Accessor)
def _through_accessor(walk: Walker, call: Call, accessor: Accessor) -> Value:
    return Data(accessor.result.table, "mask" if call.last_name in ("contains", "startswith") else "series")


def recognise(walk: Walker, data: Data, name: str, site: Site) -> None:
    """Something unknown turns out to be a frame when it is used as one."""
    if data.kind is None and name in operations.FRAME_ONLY:
        is_column = data.owner is not None and name not in _NOT_OF_A_COLUMN
        suppose(walk, data, "series" if is_column else "frame", site)


def attribute(walk: Walker, owner: Value, name: str, site: Site) -> Value:
    if isinstance(owner, Data):
        is_a_form = name in packages.FORMS and owner.unknown
        return received(site) if is_a_form else _data_attribute(walk, owner, name, site)
    if name == "value" and is_string(owner):  # It is a member of an enumeration.
        return owner
    if isinstance(owner, Grouped):
        return owner.narrowed(walk, Const(name), site)
    if isinstance(owner, Accessor):
        return Data(owner.result.table, "series")
    if isinstance(owner, Rolling):
        return owner
    if isinstance(owner, Names):
        return Names(owner.selection) if name == "values" else some(owner)
    if isinstance(owner, Estimator):
        if name in ("transform", "fit_transform", "predict", "predict_proba", "decision_function"):
            return Method(owner, name)
        walk.record(Inspected(walk.at(site), owner, name))
        return estimator_attribute(walk, owner, name, site) or Data.new(site)
    if isinstance(owner, Thing | Instance):
        return owner.attributes.setdefault(name, Data.new(site))
    return Data.new(site)


def _data_attribute(walk: Walker, data: Data, name: str, site: Site) -> Value:
    recognise(walk, data, name, site)
    table = data.table
    if name in data.members and data.kind is None:
        return data.members[name]
    if name in ("loc", "iloc", "ix", "at", "iat"):
        return Indexer(data, by_label=name in ("loc", "at"))
    if name in ("shape", "size"):
        length = Number(table.rows or data) if table.grain != "row" else walk.number()
        return Shape(length) if name == "shape" else length
    if name in ("columns", "dtypes"):
        return all_names(data) if name == "columns" else some(all_names(data))
    if name == "index" and (data.kind or any(cut.split.method == "sample" for cut in table.rows.cuts)):
        return _index(data)
    if name in ("str", "dt", "cat") and (data.kind or data.owner):
        source = table.columns.blended()
        column = Column(reads=source.inputs, marks=source.marks, form=None, dated=name == "dt")
        return Accessor(derived(data, Columns.one(column)))
    if name == "T":
        return transposed(data, walk.at(site)) if not table.columns.single else data
    if name == "values" or (name in operations.SAME_ATTRIBUTES and data.kind not in (None, "frame")):
        return Data(table, data.kind if data.kind in ("index", "mask") else "array", data.picks)
    if name in ("plot", "style") and data.kind:
        return Data.summary(table.columns.marks)
    if name in operations.NOT_COLUMNS and data.kind and (name, data.kind) != ("name", "frame"):
        return Names(Selection(None, extent="some"), one=True) if name == "dtype" else Data.summary()
    if data.kind not in (None, "frame") and table.rows:
        return derived(data, Columns.one(table.columns.blended().anonymous()))
    return read_column(walk, data, name, site)


def _index(data: Data) -> Data:
    """The labels of rows pick rows. Those of a summary are names, which remember what ranked them."""
    of_rows = has_rows(data.table)
    marks = NO_MARKS if of_rows else only(data.table.columns.marks, Learned, Statistic)
    return derived(data, Columns.one(Column(marks=marks), "index"), "index" if of_rows else "array")


def set_attribute(walk: Walker, owner: Value, name: str, value: Value, site: Site) -> None:
    if isinstance(owner, Thing):
        walk.journal.write(owner, owner.attributes, name, value)
    if not isinstance(owner, Data):
        return
    table = owner.table
    if name == "columns":
        change(walk, owner, table.having(relabelled(table.columns, value)))
    elif name == "index":
        index = as_data(walk, value, site).table
        change(walk, owner, indexed_by(table, index, walk.at(site)))
    elif owner.kind is None:
        walk.journal.write(owner, owner.members, name, value)
    elif owner.kind == "frame":
        write_columns(walk, owner, [name], value, site)
