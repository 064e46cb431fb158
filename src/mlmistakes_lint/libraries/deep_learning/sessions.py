"""TensorFlow 1: a graph is not followed, but what is fed to it is."""

from collections.abc import Hashable
from typing import get_args

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Fit, Prediction, Score, Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.row_selection import all_batches
from mlmistakes_lint.libraries.deriving import as_data, has_rows
from mlmistakes_lint.libraries.estimators.predicting import fit_model, predict
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.io.bundled import labelled
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data, Map, Seq, contents
from mlmistakes_lint.values.rows import Role

_GRAPH = "tensorflow.Graph"
_TRAINING_STEP = "tensorflow.Operation"
_PART = "tensorflow.DataSet"
_FIELDS = ("images", "labels")


@function("tensorflow.Session tensorflow.InteractiveSession")
def _session(walk: Walker, call: Call) -> Value:
    return Thing("tensorflow.Session", call)


@method("minimize apply_gradients", Data)
def _training_step(walk: Walker, call: Call, optimiser: Data) -> Value:
    return Thing(_TRAINING_STEP, call)


def _default_graph(walk: Walker) -> Estimator:
    """The one model that all sessions run."""
    models = (each.model for each in reversed(walk.flow.events) if isinstance(each, Fit | Prediction))
    known = next((model for model in models if model.name == _GRAPH), None)
    return known or Estimator(_GRAPH, role="model", traits=frozenset(["network"]))


@method("run", "tensorflow.Session", _TRAINING_STEP)
def _run(walk: Walker, call: Call, receiver: Thing) -> Value | None:
    """The first table that is fed is taken for the features, and the second for the labels."""
    feed = call.arg(1, "feed_dict")
    tables = (
        [as_data(walk, value, call.site).table for value in feed.parts()] if isinstance(feed, Map) else []
    )
    fed = [table for table in tables if has_rows(table) and not table.made_of("made")]
    if not fed:
        return None
    fetches = call.arg(0, "fetches") or receiver
    graph = _default_graph(walk)
    if any(isinstance(each, Thing) and each.name == _TRAINING_STEP for each in contents(fetches)):
        fit_model(walk, call, graph, all_batches(walk, fed[0]), None)
        return None
    # With labels fed too, whatever comes back may be a score as well as a prediction.
    result = predict(walk, call, graph, fed[0], "unknown").table
    if len(fed) > 1:
        score = Score(walk.at(call.site), "unknown", result.marks(Prediction), None, None, call=call)
        result = result.marked(frozenset([walk.record(score)]))
    return Seq.of(Data(result) for _ in fetches.parts()) if isinstance(fetches, Seq) else Data(result)


@function("tensorflow.read_data_sets")
def _digits(walk: Walker, call: Call) -> Value:
    """The MNIST of TensorFlow's tutorials."""
    parts: dict[Hashable, Value] = {}
    for role in get_args(Role):
        parts[role] = Thing(_PART, call, dict(zip(_FIELDS, labelled(call, role), strict=True)))
    return Thing(call.name, call, parts)


@method("next_batch", _PART)
def _next_batch(walk: Walker, call: Call, part: Thing) -> Value:
    return Seq.of(Data(as_data(walk, part.attributes[name], call.site).table, "array") for name in _FIELDS)
