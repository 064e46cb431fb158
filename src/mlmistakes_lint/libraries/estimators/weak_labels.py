"""Snorkel's labelling functions, and the model that combines their votes."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.pointwise import reshaped
from mlmistakes_lint.libraries.dataframes.row_selection import filtered
from mlmistakes_lint.libraries.deriving import as_data
from mlmistakes_lint.libraries.estimators.predicting import examples, scored
from mlmistakes_lint.libraries.estimators.protocol import apply_model, fit
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Data, Seq
from mlmistakes_lint.values.marks import Resampled

_MODEL = "snorkel.LabelModel"
_APPLIERS = [f"snorkel.{name}LFApplier" for name in ("", "Pandas", "PandasParallel", "Dask", "Spark")]
_AUGMENTERS = ("snorkel.TFApplier", "snorkel.PandasTFApplier")

things([*_APPLIERS, *_AUGMENTERS])


@method("apply", *_APPLIERS)
def _votes(walk: Walker, call: Call, applier: Thing) -> Value:
    """A row of votes for each row."""
    table = reshaped(as_data(walk, call.arg(0, "df", "data_points"), call.site)).table
    votes = Data(table.having(table.columns.some()), "array")
    return pair(votes, Data.new(call.site)) if call.constant(3, "return_meta") is True else votes


@method("apply", *_AUGMENTERS)
def _augmented(walk: Walker, call: Call, applier: Thing) -> Value:
    """Changed copies of each row."""
    data = as_data(walk, call.arg(0, "df", "data_points"), call.site)
    return Data(data.table.knowing(Resampled(call.at, "augmented", data.table.rows)), data.kind)


@function("snorkel.filter_unlabeled_dataframe")
def _with_a_vote(walk: Walker, call: Call) -> Value:
    given = (as_data(walk, call.arg(position, name), call.site) for position, name in enumerate("Xy"))
    return Seq.of(Data(filtered(walk, each.table, call, call.site), each.kind) for each in given)


@method("fit", _MODEL)
def _fit(walk: Walker, call: Call, model: Estimator) -> Value:
    """It learns from the votes alone. `Y_dev` holds the labels of other rows, for the balance of classes."""
    fit(walk, call, model, *examples(walk, call, call.arg(0, "L_train"), None))
    return NONE


@method("predict predict_proba", _MODEL)
def _predict(walk: Walker, call: Call, model: Estimator) -> Value:
    votes, _ = examples(walk, call, call.arg(0, "L"), None)
    predicted = apply_model(walk, call, model, votes, call.last_name)
    has_both = call.constant(1, "return_probs") is True
    return pair(predicted, Data(predicted.table, "array")) if has_both else predicted


@method("score", _MODEL)
def _score(walk: Walker, call: Call, model: Estimator) -> Value:
    votes, labels = examples(walk, call, call.arg(0, "L"), call.arg(1, "Y"))
    return scored(walk, call, apply_model(walk, call, model, votes, "predict").table, labels)
