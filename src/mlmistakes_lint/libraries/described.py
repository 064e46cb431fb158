"""What calling a function or a class does, given its entry. Built-in and declared entries are alike here."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.pointwise import reshaped
from mlmistakes_lint.libraries.deriving import as_data
from mlmistakes_lint.libraries.estimators.constructing import construct
from mlmistakes_lint.libraries.estimators.other_signatures import model_function, score_of_a_model
from mlmistakes_lint.libraries.estimators.predicting import measure
from mlmistakes_lint.libraries.estimators.splitting import split_tables
from mlmistakes_lint.libraries.estimators.transforming import learning_function, sampling_function
from mlmistakes_lint.libraries.io.saving import dump, load_by
from mlmistakes_lint.project.specs import (
    Loader,
    Metric,
    Model,
    PassThrough,
    Sampler,
    Saver,
    Spec,
    Splitter,
    Transformer,
    is_class,
)
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data

_MADE_WITH_DATA = ("statsmodels", "formula", "series")
"""Models of these interfaces leave the estimator to their `fit`."""


def call_described(walk: Walker, call: Call, spec: Spec) -> Value | None:
    made = is_class(call.name)
    match spec:
        case Loader():
            return load_by(walk, call, spec)
        case Splitter():
            return Thing(call.name, call, spec=spec) if made else split_tables(walk, call, spec)
        case Model() if spec.interface in _MADE_WITH_DATA:
            return Thing(call.name, call, spec=spec)
        case Transformer() if not made:
            return learning_function(walk, call, spec)
        case Sampler() if not made:
            return sampling_function(walk, call, Estimator(call.name, call, role="sampler", spec=spec))
        case Model() if not made:
            return model_function(walk, call, spec)
        case Transformer() | Model() | Sampler():
            return construct(call, spec)
        case Metric():
            return score_of_a_model(walk, call) or measure(walk, call, spec)
        case PassThrough():
            return _passed_through(walk, call, spec)
        case Saver():
            return dump(walk, call, spec)


def _passed_through(walk: Walker, call: Call, spec: PassThrough) -> Value | None:
    given = call.given(spec.data)
    if given is None:
        return None
    data = as_data(walk, given, call.site)
    if spec.keeps == "values":
        return Data(data.table, data.kind) if isinstance(given, Data) else given
    table = reshaped(data).table
    return Data(table if spec.keeps == "columns" else table.having(table.columns.some()), data.kind)
