"""Models and metrics whose entries say what they are, but which take their rows otherwise than in sklearn."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, model_given
from mlmistakes_lint.heuristics.training import holds_training_rows, says_training
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.declared import spec_for
from mlmistakes_lint.libraries.estimators.constructing import construct
from mlmistakes_lint.libraries.estimators.predicting import FEATURE_KEYWORDS, Examples, examples, scored
from mlmistakes_lint.libraries.estimators.protocol import apply_model, fit
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.project.specs import Model
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import name_of
from mlmistakes_lint.values.kinds import Bundle, Data, Seq, contents


def _examples_in(walk: Walker, call: Call, given: Call) -> Examples | None:
    """The first table among the arguments of `given`, and the next as its labels if it has the same rows."""
    tables = list(given.tables.values()) or [
        value for name, value in given.kwargs.items() if holds_training_rows(name) and isinstance(value, Data)
    ]
    if not tables:
        return None
    rows = [each.table.rows for each in tables[:2] if isinstance(each, Data)]
    return examples(walk, call, tables[0], tables[1] if len(rows) == 2 and rows[0].same(rows[1]) else None)


def model_function(walk: Walker, call: Call, spec: Model) -> Value:
    """It builds a model. One that is named for training also fits it to the rows that it gets."""
    model = construct(call, spec)
    if says_training(call.last_name) and (training := _examples_in(walk, call, call)):
        fit(walk, call, model, *training)
    return model


def score_of_a_model(walk: Walker, call: Call) -> Value | None:
    """A metric that is handed a model and rows, as a scorer is, makes the predictions itself."""
    model = model_given(call)
    judging = _examples_in(walk, call, call) if model else None
    if model is None or judging is None:
        return None
    return scored(walk, call, apply_model(walk, call, model, judging[0], "predict").table, judging[1])


def _takes_rows_elsewhere(walk: Walker, call: Call, model: Estimator) -> bool:
    """Its class is declared, and what stands where scikit-learn has the features is no data."""
    if not (model.made and isinstance(spec_for(walk, model.made.dotted), Model)):
        return False
    first = call.arg(0, *FEATURE_KEYWORDS)
    parts = contents(first, 1 if isinstance(first, Seq) else 0) if first else ()
    return not any(isinstance(each, Data | Bundle) and not name_of(each) for each in parts)


@method("fit", Estimator, first=True)
def _fit(walk: Walker, call: Call, model: Estimator) -> Value | None:
    """The rows are a later argument, or the model was given them as it was made."""
    if not (model.made and _takes_rows_elsewhere(walk, call, model)):
        return None
    training = _examples_in(walk, call, call) or _examples_in(walk, call, model.made)
    if training:
        fit(walk, call, model, *training)
    return training and model


@method("predict", Estimator, first=True)
def _predict(walk: Walker, call: Call, model: Estimator) -> Value | None:
    judging = _examples_in(walk, call, call) if _takes_rows_elsewhere(walk, call, model) else None
    return judging and apply_model(walk, call, model, judging[0], "predict")
