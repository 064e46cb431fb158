"""H2O, whose models take one frame and the names of its columns."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.seeds import seed_of
from mlmistakes_lint.libraries.estimators.predicting import fit_model, predict, scored, watch
from mlmistakes_lint.libraries.estimators.splitting import part, with_rows
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.io.saving import load
from mlmistakes_lint.libraries.specs import built_in
from mlmistakes_lint.project.specs import Model
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Const, Data, Seq
from mlmistakes_lint.values.table import Table

_MODELS = [name for name in built_in(Model) if name.startswith("h2o.")]


def _frame(walk: Walker, call: Call, position: int | None, name: str) -> Table | None:
    """A model picks its own columns from the frame, so none is sure to be a feature."""
    given = call.arg(position, name) or NONE
    if isinstance(given, Const):
        return None
    table = with_rows(walk, given, call).table
    return table.having(table.columns.some())


@function("h2o.import_file h2o.upload_file h2o.H2OFrame")
def _make_frame(walk: Walker, call: Call) -> Value:
    """Its methods have the names of pandas' and other effects, so only its rows are followed."""
    is_given = call.last_name == "H2OFrame"
    rows = call.arg(0, "python_obj") if is_given else load(walk, call, "array")
    return Bundle((Data(with_rows(walk, rows, call).table, "array"),))


@method("split_frame", Bundle)
def _split_frame(walk: Walker, call: Call, frame: Bundle) -> Value | None:
    """There is one more side than there are ratios."""
    ratios = call.arg(0, "ratios") or Seq.of([NONE])
    if not (isinstance(ratios, Seq) and ratios.items.exact):
        return None
    seed, sides = seed_of(call), len(ratios.items.values) + 1
    split = Split(call.at, "holdout", call.last_name, True, seed=seed, call=call, sides=sides)
    key = ("holdout", object() if seed is None else seed, *(ratios.constants() or [object()]))
    [tables] = part(walk, split, [frame.fields[0].table], key)
    return Seq.of(frame.holding([table]) for table in tables)


@method("fit", *_MODELS)
def _train(walk: Walker, call: Call, model: Estimator) -> Value | None:
    training = _frame(walk, call, 2, "training_frame")
    if training is None:
        return None
    fit = fit_model(walk, call, model, training, None)
    watched = (_frame(walk, call, None, name) for name in ("validation_frame", "leaderboard_frame"))
    watch(walk, call, fit, [(each, None) for each in watched if each], None)
    if model.label == "H2OAutoML":
        walk.journal.write(model, model.attributes, "leader", model)
    return model


@method("predict model_performance", *_MODELS)
def _apply(walk: Walker, call: Call, model: Estimator) -> Value | None:
    judging = _frame(walk, call, 0, "test_data")
    if judging is None:
        return None
    predicted = predict(walk, call, model, judging, "unknown").table
    return Data(predicted) if call.last_name == "predict" else scored(walk, call, predicted, None)
