"""Calls that nothing describes. Their results are unknown, and unknown stays silent."""

from mlmistakes_lint.events.calls import Call, Escaped
from mlmistakes_lint.events.models import Estimator, Learned, Prediction, Score
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import has_rows, only
from mlmistakes_lint.libraries.estimators.predicting import measured
from mlmistakes_lint.libraries.tables.packages import SHOWING
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Data, contents, marks_in

_DISPLAY = ("display",)
"""A key among the members of a figure, a logger or the like, whose methods only show what they get."""
_SHOWING_CALLS = ("builtins.print", ".format", ".info", ".write")


def _worth_following(value: Value) -> bool:
    if isinstance(value, Data):
        return not value.unknown and has_rows(value.table) and not value.table.made_of("made", "positions")
    return isinstance(value, Estimator | Bundle)


def unknown_call(walk: Walker, call: Call, name: str) -> Value:
    result = Data.new(call.site)
    if call.name.partition(".")[0] in SHOWING or call.name in _SHOWING_CALLS:
        result.members[_DISPLAY] = NONE
        return result
    if isinstance(call.receiver, Data) and _DISPLAY in call.receiver.members:
        return result
    parts = _handed_over(call)
    if lost := [part for part in parts if _worth_following(part)]:
        walk.record(Escaped(call.at, name, lost))
    data = [part for part in parts if isinstance(part, Data)]
    if score := _measurement(walk, call, data):
        return score
    # A score stays a score, and what a selector said of the columns stays its word.
    summaries = [each for each in data if not has_rows(each.table)]
    result.table = result.table.marked(only(marks_in(*parts), Score) | only(marks_in(*summaries), Learned))
    return result


def _handed_over(call: Call) -> list[Value]:
    """The arguments and the receiver, with what they contain unless they are users' objects."""
    given = [*call.arguments, *filter(None, [call.receiver])]
    return [part for value in given for part in contents(value, 0 if isinstance(value, Instance) else 2)]


def _measurement(walk: Walker, call: Call, data: list[Data]) -> Value | None:
    """Predictions beside other rows are probably being measured."""
    tables = [each.table for each in data if each.table.rows and each is not call.receiver]
    predicted = next((table for table in tables if table.marks(Prediction)), None)
    truth = next((table for table in tables if not table.marks(Prediction)), None)
    return measured(walk, call, "unknown", truth, predicted) if predicted and truth else None
