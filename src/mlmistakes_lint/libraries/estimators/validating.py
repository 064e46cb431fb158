"""The helpers of scikit-learn with which other estimators check and index what they are given."""

from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.row_selection import select_rows
from mlmistakes_lint.libraries.deriving import along_columns, as_data, is_string
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.project.specs import Splitter
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Data, Seq


def _checked(given: Sequence[Value | None]) -> Value | None:
    """A word in the place of a table, or None in that of the labels, leaves it out."""
    kept = [each for each in given if each and each is not NONE and not is_string(each)]
    return Seq.of(kept) if len(kept) > 1 else next(iter(kept), None)


@function("sklearn.check_array sklearn.column_or_1d sklearn.as_float_array")
def _one_table(walk: Walker, call: Call) -> Value | None:
    """They give back what they are given, perhaps in another container."""
    return call.arg(0, "array", "X", "y")


@function("sklearn.indexable")
def _each_table(walk: Walker, call: Call) -> Value:
    return Seq.of(call.args)


@function("sklearn.check_X_y")
def _both_tables(walk: Walker, call: Call) -> Value | None:
    features, labels = call.arg(0, "X"), call.arg(1, "y")
    return features and labels and pair(features, labels)


@function("sklearn.validate_data")
def _validate(walk: Walker, call: Call) -> Value | None:
    return _checked([call.arg(1, "X"), call.arg(2, "y")])


@method("_validate_data", Instance)
def _validate_as_method(walk: Walker, call: Call, estimator: Instance) -> Value | None:
    return _checked([call.arg(0, "X"), call.arg(1, "y")])


@function("sklearn.check_cv")
def _splitter(walk: Walker, call: Call) -> Value:
    """Whatever it is given, it gives a splitter."""
    given = call.arg(0, "cv")
    return given if isinstance(given, Thing | Instance) else Thing(call.name, call, spec=Splitter())


def _some_rows(walk: Walker, call: Call, given: Value | None, index: Value) -> Value:
    data = as_data(walk, given, call.site)
    return Data(select_rows(walk, data.table, index, call.site), data.kind)


@function("sklearn._safe_indexing sklearn.safe_indexing nilearn.index_img")
def _index(walk: Walker, call: Call) -> Value | None:
    index = call.arg(1, "indices", "index")
    if index is None or along_columns(call, None) is not False:
        return None
    return _some_rows(walk, call, call.arg(0, "X", "imgs"), index)


@function("sklearn._safe_split")
def _index_both(walk: Walker, call: Call) -> Value | None:
    features, labels, index = call.arg(1, "X"), call.arg(2, "y"), call.arg(3, "indices")
    if index is None:
        return None
    return pair(
        _some_rows(walk, call, features, index),
        NONE if labels is NONE else _some_rows(walk, call, labels, index),
    )
