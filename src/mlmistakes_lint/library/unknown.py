"""Calls that nothing describes. Their results are unknown, and unknown stays silent."""

from mlmistakes_lint.flow.events import Call, Escaped, Prediction, Score
from mlmistakes_lint.flow.marks import Learned
from mlmistakes_lint.flow.table import of_type
from mlmistakes_lint.flow.values import Bundle, Data, Estimator, Value, contents, marks_in
from mlmistakes_lint.library.data import has_rows
from mlmistakes_lint.library.predicting import measured
from mlmistakes_lint.library.tables.packages import SHOWING
from mlmistakes_lint.walk.objects import Instance
from mlmistakes_lint.walk.walker import Walker


def _worth_following(value: Value) -> bool:
    if isinstance(value, Data):
        return not value.unknown and has_rows(value.table) and not value.table.made_of("made", "positions")
    return isinstance(value, Estimator | Bundle)


def unknown_call(walk: Walker, call: Call, name: str) -> Value:
    package = call.name.partition(".")[0]
    result = Data.new(call.site)
    if package in SHOWING or call.name in ("builtins.print", ".format", ".info", ".write"):
        result.members["shows"] = result
        return result
    given = [*call.args, *call.kwargs.values(), *filter(None, [call.receiver])]
    if isinstance(call.receiver, Data) and "shows" in call.receiver.members:
        return result
    parts = [part for value in given for part in contents(value, 0 if isinstance(value, Instance) else 2)]
    if lost := [part for part in parts if _worth_following(part)]:
        walk.record(Escaped(call.at, name, lost))
    # Predictions beside other rows are probably being measured; a score stays a score.
    tables = [
        part.table
        for part in parts
        if isinstance(part, Data) and part.table.rows and part is not call.receiver
    ]
    predicted = next((table for table in tables if table.marks(Prediction)), None)
    truth = next((table for table in tables if not table.marks(Prediction)), None)
    if predicted and truth:
        return measured(walk, call, "unknown", truth, predicted)
    summaries = [part for part in parts if isinstance(part, Data) and not has_rows(part.table)]
    kept = [*of_type(marks_in(*parts), Score), *of_type(marks_in(*summaries), Learned)]
    result.table = result.table.marked(frozenset(kept))
    return result
