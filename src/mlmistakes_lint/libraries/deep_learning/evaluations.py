"""What a user's function gives back after it has evaluated a network, however it came by its figures."""

from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Prediction, Score
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.forward_passes import Passes
from mlmistakes_lint.libraries.deriving import has_rows, only
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Marks
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import Data, Items, Map, Number, Seq


def with_figures(walk: Walker, call: Call, result: Value) -> Value:
    """The result, with a score on each number in it that the walk could not follow from the predictions.

    The function must go through batches, and train on none. Only choices need that score, so it is not in
    the record.
    """
    passes = walk.state(Passes)
    if not (passes and passes[-1].time > call.time and walk.repeating):
        return result
    own = [each for each in passes if each.time > call.time]
    if any(each.prediction.trains for each in own) or len(own[-1].at.loops) <= len(walk.loops):
        return result
    at = walk.at(call.site).assuming(Guess(call.site, "the numbers that this call gives measure the network"))
    score = Score(at, "unknown", [each.prediction for each in own], None, None)
    return _marked(walk, result, frozenset([score]), call.time)


def _marked(walk: Walker, value: Value, marks: Marks, since: int, depth: int = 3) -> Value:
    if isinstance(value, Number) and value not in walk.verdicts:
        return Data.summary(marks)
    if isinstance(value, Data) and value.born > since and (value.unknown or not has_rows(value.table)):
        is_followed = only(value.table.columns.marks, Score, Prediction)
        return value if is_followed else replace(value, table=value.table.marked(marks))
    if isinstance(value, Seq) and value.born > since and depth:
        items = tuple(_marked(walk, each, marks, since, depth - 1) for each in value.parts())
        walk.journal.set(value, "items", Items(items, value.items.exact))
    elif isinstance(value, Map | Instance) and value.born > since and depth:
        slots = value.entries if isinstance(value, Map) else value.attributes
        for key, each in list(slots.items()):
            walk.journal.write(value, slots, key, _marked(walk, each, marks, since, depth - 1))
    return value
