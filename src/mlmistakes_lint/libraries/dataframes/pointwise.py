"""Operations that keep every row, and change each value by itself."""

from collections.abc import Hashable

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Prediction
from mlmistakes_lint.interpreter.calls import call_value, invoke, new_call
from mlmistakes_lint.interpreter.objects import Bound, Function, Method
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.alignment import labelled
from mlmistakes_lint.libraries.dataframes.arithmetic import hardened, negated, operate, pick
from mlmistakes_lint.libraries.dataframes.row_selection import among, renumbered
from mlmistakes_lint.libraries.dataframes.series import fill_along_rows
from mlmistakes_lint.libraries.deriving import (
    OneRow,
    adjusting,
    along_columns,
    any_row,
    as_data,
    combined,
    derived,
    has_rows,
    own_name,
    pending,
    result_of,
)
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.tables import operations
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Transform
from mlmistakes_lint.values.kinds import (
    NONE,
    Const,
    Data,
    Either,
    Implied,
    Map,
    Pick,
    Ref,
    Seq,
    key_of,
    marks_in,
)
from mlmistakes_lint.values.marks import Folded, Transposed, Windowed
from mlmistakes_lint.values.moment import Moment
from mlmistakes_lint.values.rows import Cut
from mlmistakes_lint.values.sides import NULL, Test
from mlmistakes_lint.values.table import Table

Callable = Function | Bound | Ref | Method
MOST_TRANSFORMS = 32
"""A column that has been through more than this many is in an unknown form."""


@method(operations.SAME, Data)
def _same(walk: Walker, call: Call, data: Data) -> Value:
    if call.last_name in ("to", "cuda", "cpu", "tqdm", "float", "double") and data.kind is None:
        return data  # It may be a network, which these change in place.
    table = labelled(data.table, call, afresh=True) if call.last_name == "reset_index" else data.table
    result = result_of(walk, call, data, table)
    if isinstance(result, Data):
        result.picks = data.picks
        result.kind = "frame" if call.last_name == "to_frame" else result.kind
        if call.last_name == "to_dict" and call.constant(0, "orient") == "records":
            result.kind = "array"  # A list.
    return result


@method(operations.TO_ARRAY, Data)
def _to_array(walk: Walker, call: Call, data: Data) -> Value:
    table = data.table.knowing(Folded(call.at)) if _folds_rows(call, data.table) else data.table
    return Data(table, data.kind if data.kind in ("index", "mask") else "array", data.picks)


def _folds_rows(call: Call, table: Table) -> bool:
    """`reshape(-1, 50)` of a plain column."""
    if call.last_name != "reshape" or len(call.args) != 2 or call.constant(0) != -1:
        return False
    length = call.constant(1)
    return isinstance(length, int) and length > 1 and bool(table.columns.single) and not table.marks(Windowed)


@method("transpose t T", Data)
def _transpose(walk: Walker, call: Call, data: Data) -> Value:
    """Rows become columns, so a statistic of the result is not one of rows."""
    if call.args or not has_rows(data.table) or data.table.columns.single:
        return Data(data.table, data.kind)
    return transposed(data, call.at)


def transposed(data: Data, at: Moment) -> Data:
    table = data.table
    # Made-up numbers that were never parted are made up along either axis.
    if table.rows and (table.rows.cuts or not table.made_of("made")):
        table = table._replace(
            rows=table.rows.derived(at, "which axis holds them"),
            grain="row" if table.grain == "rows" else "rows",
            facts=table.facts ^ (frozenset(table.marks(Transposed)) or {Transposed(at)}),
        )
    return Data(table.having(table.columns.some()), data.kind)


def reshaped(data: Data) -> Data:
    """The values after a change that the walk will not try to undo."""
    return derived(data, data.table.columns.map(lambda column: column._replace(form=None, constant=None)))


@method("isfinite isinf", Data)
def _finite(walk: Walker, call: Call, data: Data) -> Value:
    return Data(reshaped(data).table, "mask")


@method(operations.POINTWISE - {"isin", "between", "isfinite", "isinf"}, Data)
def _pointwise(walk: Walker, call: Call, data: Data) -> Value:
    result = reshaped(data)
    if call.last_name == "get_dummies":
        result = recoded(data)
        result.kind = "frame"
    return Seq.of([result, Data.summary()]) if call.last_name == "factorize" else result


def recoded(data: Data) -> Data:
    """The same categories under other codes, so predicted classes are classes still."""
    form = data.table.columns.blended().form
    return Data(data.table, data.kind) if form and form[-1].name == "labels" else reshaped(data)


@function("sklearn.label_binarize")
def _binarize(walk: Walker, call: Call) -> Value:
    return Data(recoded(as_data(walk, call.arg(0, "y"), call.site)).table, "array")


@method("round rint around", Data)
def _round(walk: Walker, call: Call, data: Data) -> Value:
    whole = call.constant(0, "decimals", default=0) == 0
    probabilities = any(each.output != "values" for each in data.table.marks(Prediction))
    return Data(hardened(walk, data.table, call.site) if whole and probabilities else data.table, data.kind)


@method(operations.FORMS, Data)
def _change_form(walk: Walker, call: Call, data: Data) -> Value:
    name = "sigmoid" if call.last_name == "expit" else call.last_name
    if len(data.table.columns.blended().form or ()) >= MOST_TRANSFORMS:
        walk.flow.reached(f"{MOST_TRANSFORMS} changes of scale to one column")
    return Data(in_form(data.table, Transform(name, call)), data.kind)


def in_form(table: Table, transform: Transform) -> Table:
    """Add a transform to each column, or take off the one that it undoes."""
    gives_probabilities = "soft" in transform.name or transform.name == "sigmoid"  # Whatever went in.

    def change(column: Column) -> Column:
        form = column.form
        if form and operations.INVERSES.get(transform.name) == form[-1].name:
            return column._replace(form=form[:-1])
        known = form is not None and len(form) < MOST_TRANSFORMS
        return column._replace(form=(*(form or ()), transform) if known or gives_probabilities else None)

    return table.having(table.columns.map(change))


@method(operations.ARITHMETIC, Data)
def _arithmetic(walk: Walker, call: Call, data: Data) -> Value | None:
    other = call.arg(0, "other")
    if other is None or (data.kind is None and call.last_name == "add"):
        return None
    return operate(walk, operations.ARITHMETIC[call.last_name], (data, other), call.site)


@method("invert logical_not not_", Data)
def _invert(walk: Walker, call: Call, data: Data) -> Value:
    return negated(data)


@method("isnull isna isnan is_null notnull notna is_not_null", Data)
def _null(walk: Walker, call: Call, data: Data) -> Value:
    test = Test("!=" if "not" in call.last_name else "==", NULL)
    table = data.table.having(data.table.columns.map(Column.anonymous))
    return Data(table, "mask", (pick(walk, data, test, call.site),))


@method("between", Data)
def _between(walk: Walker, call: Call, data: Data) -> Value:
    """Only the same test, negated, is known to pick other rows."""
    ends = tuple(map(key_of, call.arguments))
    criterion = ("between", own_name(data.table) or data, ends)
    return Data(reshaped(data).table, "mask", (Pick(criterion, 1, Split(call.at, "filter")),))


@method("isin in1d is_in", Data)
def _isin(walk: Walker, call: Call, data: Data) -> Value:
    """Testing for membership of one side of a split of keys is that split, and keeps each key whole."""
    members = call.arg(0, "values") or Const(None)
    if isinstance(members, Data) and (cuts := [cut for cut in members.table.rows.cuts if not cut.incidental]):
        cut = renumbered(members.table, cuts[-1]) if members.kind == "index" else cuts[-1]
        if "index" in (members.kind, data.kind):
            return Data(data.table, "mask", (Pick(_criterion(cut), cut.side, cut.split),))
        earlier = [each for each in cuts[:-1] if each.split.positional and each not in data.table.rows.cuts]
        if len(members.table.rows) > 1 or len(set(map(_criterion, cuts))) < len(cuts):
            earlier = []
        picks = (*(Implied(*_by_key(each)) for each in earlier), _by_key(cut))
        return Data(data.table, "mask", picks)
    if data.kind == "index" and isinstance(members, Seq) and not members.items.exact:
        return Data(data.table, "mask", (among(walk, members, call.site),))
    return Data(data.table, "mask", (pick(walk, data, Test("in", key_of(members)), call.site),))


def _criterion(cut: Cut) -> Hashable:
    return cut.key[0] if isinstance(cut.key, tuple) else cut.key


def _by_key(cut: Cut) -> Pick:
    split = Split(cut.split.at, "mask", random=cut.split.random, respects="groups")
    return Pick(_criterion(cut), cut.side, split)


def filled(walk: Walker, call: Call, table: Table, value: Value | None) -> Table:
    """Some values are replaced by this one; a dict gives each column its own."""
    if isinstance(value, Map) and not table.columns.single and value.exact:
        columns = table.columns
        for name, each in value.entries.items():
            marks = adjusting(walk, table, marks_in(each), "fills", call.site)
            columns = columns.put(name, columns.get(name).marked(marks))
        return table.having(columns)
    return table.marked(adjusting(walk, table, marks_in(value), "fills", call.site)) if value else table


@function("numpy.nan_to_num")
def _fill_numbers(walk: Walker, call: Call) -> Value | None:
    data, value = call.arg(0, "x"), call.arg(2, "nan")
    return (
        Data(filled(walk, call, data.table, value), data.kind) if value and isinstance(data, Data) else None
    )


@method("fillna fill_null fill_nan combine_first", Data)
def _fill(walk: Walker, call: Call, data: Data) -> Value:
    if call.constant(1, "method", "strategy") in ("bfill", "backfill", "backward", "ffill", "pad"):
        return fill_along_rows(walk, call, data)
    return result_of(walk, call, data, filled(walk, call, data.table, call.arg(0, "value", "other")))


@method("replace clip clamp mask where", Data)
def _replace(walk: Walker, call: Call, data: Data) -> Value | None:
    if call.name in ("numpy.where", "torch.where", "tensorflow.where"):
        return _choose(walk, call, data)
    if call.last_name == "replace":
        values = [call.arg(1, "value") or call.arg(0, "to_replace")]
    else:
        values = [] if call.last_name in ("clip", "clamp") else [call.arg(1, "other")]
    table = filled(walk, call, data.table, Seq.of(filter(None, values)))
    return result_of(walk, call, data, table)


def _choose(walk: Walker, call: Call, condition: Data) -> Value:
    """`np.where`: the row numbers that pass a test, or one of two values for each row."""
    if len(call.args) < 2:
        rows = condition.table.rows
        for each in condition.picks:
            rows = rows.cut(*each)
        return Seq.of([Data(condition.table.holding(rows), "index")], exact=False)
    options = [as_data(walk, value, call.site).table for value in call.args[:2]]
    kept = [table for table in options if has_rows(table) and not pending(table.columns.marks)]
    if not kept:
        table = condition.table
        return Data(table.marked(adjusting(walk, table, marks_in(*call.args), "fills", call.site)), "array")
    table = kept[0] if len(kept) == 1 else kept[0].having(Columns.one(combined(kept)))
    return Data(filled(walk, call, table, Seq.of(call.args)), "array")


@function("pandas.to_datetime pandas.DatetimeIndex")
def _to_datetime(walk: Walker, call: Call) -> Value:
    data = as_data(walk, call.arg(0, "arg"), call.site)
    return derived(data, Columns.one(data.table.columns.blended()._replace(dated=True), own_name(data.table)))


@method("apply map applymap progress_apply map_elements", Data)
@method("transform", Data, first=True)  # Without a function, it is an estimator's.
def _apply(walk: Walker, call: Call, data: Data) -> Value | None:
    action = call.arg(0, "func", "arg", "function")
    if action is None:
        return None
    if isinstance(action, Callable):
        return _applied(walk, call, data, action)
    if data.kind is None and call.last_name == "transform":
        return None
    may_be_function = isinstance(action, Data) and action.kind is None
    return _applied(walk, call, data, action) if may_be_function else _looked_up(walk, call, data, action)


def _applied(walk: Walker, call: Call, data: Data, action: Value) -> Data:
    """A user's function is walked on one row, or on a whole column when it is applied down a frame."""
    table, by_row = data.table, bool(along_columns(call, 1))
    whole = data.kind == "frame" and not by_row and call.last_name not in ("applymap", "map")
    given = Data(table if whole else any_row(table), "frame" if by_row else "series")
    extra = (call.arg(None, "args") or NONE).parts()
    keywords = {name: value for name, value in call.kwargs.items() if name not in ("axis", "args", "func")}
    contexts = walk.contexts
    walk.contexts += () if whole else (OneRow(table.rows),)
    result = call_value(walk, action, new_call(walk, call.site, [given, *extra], keywords))
    walk.contexts = contexts
    if isinstance(result, Either) and any(isinstance(each, Data) for each in result.options):
        result = as_data(walk, result, call.site)
    if isinstance(result, Either) and table.columns.single and set(map(key_of, result.options)) == {0, 1}:
        return Data(hardened(walk, reshaped(data).table, call.site), "series")
    if not isinstance(result, Data):
        return derived(
            data, Columns.one(Column(form=None)) if by_row else reshaped(data).table.columns, "series"
        )
    if whole:
        followed = result.table.rows.related(table.rows) or not result.table.rows
        return (
            Data(result.table, data.kind if result.table.rows else result.kind)
            if followed
            else reshaped(data)
        )
    columns = _columns_from_one_row(walk, call, table, result.table, by_row=by_row)
    return derived(data, columns, "series" if columns.single else None)


def _columns_from_one_row(walk: Walker, call: Call, table: Table, result: Table, *, by_row: bool) -> Columns:
    """What a function gave for one row, for all. Any statistic that it brought in has filled the table."""
    own = table.columns.marks
    fresh = adjusting(walk, table, result.columns.marks - own, "fills", call.site)
    if result.rows.related(table.rows):
        return result.columns.map(lambda column: column._replace(marks=(column.marks & own) | fresh))
    return Columns.one(Column(marks=fresh if by_row else own | fresh, form=None))


def _looked_up(walk: Walker, call: Call, data: Data, mapping: Value) -> Data:
    """Each value is replaced by what a dict or a series holds for it."""
    if not marks_in(mapping):
        return reshaped(data)
    source = as_data(walk, mapping, call.site).table.columns.blended()
    counts = frozenset(each for each in pending(source.marks) if each.name == "counts")
    marks = source.marks - counts | adjusting(walk, data.table, counts, "encodes", call.site)
    column = Column(reads=source.inputs, marks=marks | data.table.columns.marks, form=None)
    return derived(data, Columns.one(column))


@method("pipe", Data)
def _pipe(walk: Walker, call: Call, data: Data) -> Value | None:
    if not call.args:
        return None
    piped = new_call(walk, call.site, [data, *call.args[1:]], call.kwargs)
    piped.use = call.use
    return call_value(walk, call.args[0], piped)


def computed(walk: Walker, call: Call, value: Value, data: Data) -> Value:
    """An argument that may be a function of the table."""
    return invoke(walk, value, call.site, data) if isinstance(value, Function) else value
