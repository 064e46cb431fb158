"""Calls that nothing describes. What they give is unknown, or derived from the table that they were given."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

from mlmistakes_lint.events.calls import Call, Escaped
from mlmistakes_lint.events.data import split_of
from mlmistakes_lint.events.models import Choice, Estimator, Learned, Prediction, Score, Thing
from mlmistakes_lint.heuristics.naming import is_class, is_classifier
from mlmistakes_lint.interpreter.containers import loosen
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.modules import lose_sight
from mlmistakes_lint.libraries.deriving import column_names, has_rows, only
from mlmistakes_lint.libraries.estimators.predicting import measured
from mlmistakes_lint.libraries.estimators.protocol import SHADOW
from mlmistakes_lint.libraries.tables.packages import AXES_METHODS, DESCRIBED, PLOTTING, SHOWING
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import NONE, Bundle, Data, Map, Seq, contents, marks_in
from mlmistakes_lint.values.marks import Doubted, Statistic
from mlmistakes_lint.values.table import Table

DERIVED = ("derived from",)
"""A key among the members of an unknown result: what comes of each table that went in."""
_DISPLAY = ("display",)
"""A key among the members of a logger or the like, whose methods only show what they get."""
_FIGURE = ("figure",)
"""The same for what a plotting library made."""
_METERING = ("update", "update_state", "add_batch")
_SHOWING_CALLS = ("builtins.print", ".format", ".info", ".write")
_LEAVE_ARGUMENTS_ALONE = DESCRIBED | {"builtins", "os", "json", "math", "itertools", "pprint", "copy", "re"}


def _holds_examples(value: Value) -> bool:
    return isinstance(value, Data) and has_rows(value.table) and not value.table.made_of("made", "positions")


def _worth_following(value: Value) -> bool:
    if isinstance(value, Data):
        return not value.unknown and _holds_examples(value)
    return isinstance(value, Estimator | Bundle)


def by_its_name(walk: Walker, call: Call) -> AbstractContextManager[None]:
    """Within this, whatever a method is seen to do is a guess."""
    basis = (Guess(call.site, f"`{call.last_name}` does here what it does in the usual libraries"),)
    call.at = call.at._replace(basis=call.at.basis + basis)
    return walk.supposing(basis=basis)


def unknown_call(walk: Walker, call: Call, name: str) -> Value:
    result, call.is_unknown = Data.new(call.site), True
    on_a_figure = isinstance(call.receiver, Data) and _FIGURE in call.receiver.members
    package = call.name.partition(".")[0]
    call.draws = on_a_figure or package in PLOTTING or call.name in AXES_METHODS
    if call.draws or package in SHOWING or call.name in _SHOWING_CALLS:
        result.members[_FIGURE if call.draws else _DISPLAY] = NONE
        return result
    if isinstance(call.receiver, Data) and _DISPLAY in call.receiver.members:
        return result
    lose_sight(walk, call)
    parts = _handed_over(call)
    if lost := [part for part in parts if _worth_following(part)]:
        walk.record(Escaped(call.at, name, lost))
    data = [part for part in parts if isinstance(part, Data)]
    score = _measurement(walk, call, data)
    _note_metered(walk, call, [score] if score else data)
    if score:
        return score
    if lost and not any(isinstance(each, Estimator) for each in lost):
        result = _derived(call, lost) or result
    result.made_by = call.dotted
    result.constructed = call.receiver is None and is_class(call.last_name)
    if result.constructed and is_classifier(call.last_name):
        result.members[SHADOW] = Estimator("model", task="classifier")
    if package not in _LEAVE_ARGUMENTS_ALONE:
        _may_change(walk, call)
    # A score stays a score, and what a selector said of the columns stays its word.
    if marks := marks_in(*parts):
        summaries = [each for each in data if not has_rows(each.table)]
        result.table = result.table.marked(only(marks, Score, Choice) | only(marks_in(*summaries), Learned))
    return result


def dotted_method(receiver: Value, name: str) -> str:
    """The name of a method in the settings: that of the class or function which made its object, then its
    own. Empty if that is not known."""
    if isinstance(receiver, Thing):
        owner = receiver.made.dotted if receiver.made else ""
    elif not isinstance(receiver, Data) or receiver.kind:
        owner = ""
    elif receiver.made_by:
        owner = receiver.made_by
    else:
        whole, key = receiver.owner or (NONE, None)
        owner = dotted_method(whole, key) if isinstance(key, str) else ""
    return owner and f"{owner}.{name}"


def _handed_over(call: Call) -> list[Value]:
    """The arguments and the receiver, with what they contain unless they are users' objects."""
    given = [*call.arguments, *filter(None, [call.receiver])]
    return [part for value in given for part in contents(value, 0 if isinstance(value, Instance) else 2)]


def _measurement(walk: Walker, call: Call, data: list[Data]) -> Value | None:
    """Predictions beside other rows are probably being measured."""
    tables = [each.table for each in data if each.table.rows and each is not call.receiver]
    if len(tables) < 2:
        return None
    predicted = next((table for table in tables if table.marks(Prediction)), None)
    others = (table for table in tables if not table.marks(Prediction))
    truth = next(others, None) or _parting(tables[0], tables[1], call)
    if not (predicted and truth):
        return None
    with walk.supposing(basis=(Guess(call.site, "this call measures the predictions"),)):
        return measured(walk, call, "unknown", truth, predicted)


def _parting(first: Table, second: Table, call: Call) -> Table | None:
    """The labels by which two parts of the same predictions were picked, as to see how far apart they lie."""
    own = [cut for cut in first.rows.cuts if cut not in second.rows.cuts]
    if first.marks(Prediction) != second.marks(Prediction) or len(own) != 1:
        return None
    split = split_of(own[0])
    if split.method not in ("filter", "mask") or split.respects == "time":
        return None
    tested = split.inputs or [first.having(Data.new(call.site).table.columns)]
    return next((table for table in tested if not table.marks(Prediction)), None)


def _note_metered(walk: Walker, call: Call, given: Sequence[Value]) -> None:
    """A meter or a metric that is updated with scores gives them back, whatever it is asked."""
    meter = call.receiver
    is_updated = call.last_name in _METERING and call.use != "kept"
    if (
        is_updated
        and isinstance(meter, Data)
        and not meter.kind
        and (scores := only(marks_in(*given), Score))
    ):
        walk.journal.set(meter, "table", meter.table.marked(scores))


def _derived(call: Call, given: Sequence[Value]) -> Data | None:
    """Rows that keep the history of those that went in, less surely. If several sets went in, the whole is
    unknown, and its items are taken to come from them in turn."""
    tables = [each.table for each in given if isinstance(each, Data)]
    if not tables:
        return None
    singly = all(each.grain == "row" and each.rows == tables[0].rows for each in tables)
    doubt = "what this call does to them"
    rows = {each.rows: each.rows.derived(call.at, doubt, singly=singly) for each in tables}
    outputs = [Data(_after(call, table)._replace(rows=rows[table.rows])) for table in tables]
    result = Data(outputs[0].table) if len(rows) == 1 else Data.new(call.site)
    result.members[DERIVED] = Seq.of(outputs)
    return result


def _after(call: Call, table: Table) -> Table:
    """Unknown columns, which may carry whatever shaped those that went in."""
    marks = table.columns.marks
    marks -= only(marks, Statistic)
    return Table(
        table.rows,
        Columns({}, Column(marks=marks, form=None, sure=False)),
        table.facts,
        table.order,
        table.grain,
    )


def _may_change(walk: Walker, call: Call) -> None:
    """A call whose result is not kept, or that is told a column, may be there to change its arguments."""
    arguments = call.arguments
    inside = [part for each in arguments if isinstance(each, Seq | Map) for part in each.parts()]
    frames = [each for each in (*arguments, *inside) if isinstance(each, Data) and each.kind == "frame"]
    if frames := list(filter(_holds_examples, frames)):
        names = any(isinstance(name, str) for each in arguments for name in column_names(each) or ())
        guess = Guess(call.site, "this call leaves its arguments as they are")
        doubt = Doubted(call.at._replace(basis=(guess,)))
        for frame in frames:
            table = frame.table.knowing(doubt)
            if call.use == "discarded" or names:
                table = table.having(table.columns.some())
            walk.journal.set(frame, "table", table)
    for given in arguments:
        if isinstance(given, Seq | Map) and not any(given.parts()):
            loosen(walk, given, call.site)
