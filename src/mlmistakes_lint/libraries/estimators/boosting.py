"""The native interfaces of XGBoost, LightGBM and CatBoost."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.row_selection import subset
from mlmistakes_lint.libraries.estimators.methods import stopping
from mlmistakes_lint.libraries.estimators.predicting import (
    examples,
    fit_model,
    given_examples,
    validation_sets,
    watch,
)
from mlmistakes_lint.libraries.estimators.protocol import cross_validate
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Bundle, Data

_DATA_KEYWORDS = ("dtrain", "train_set", "pool")


@function(
    "xgboost.DMatrix xgboost.QuantileDMatrix xgboost.DeviceQuantileDMatrix lightgbm.Dataset catboost.Pool"
)
def _dataset(walk: Walker, call: Call) -> Value:
    return Bundle(tuple(Data(table, "array") for table in given_examples(walk, call) if table))


@method("create_valid", Bundle)
def _validation_set(walk: Walker, call: Call, reference: Bundle) -> Value:
    return _dataset(walk, call)


@method("slice subset", Bundle)
def _some_rows(walk: Walker, call: Call, dataset: Bundle) -> Value | None:
    index = call.arg(0, "rindex", "used_indices")
    return None if index is None else subset(walk, dataset, index, call.site)


things("lightgbm.early_stopping xgboost.EarlyStopping keras.EarlyStopping keras.ModelCheckpoint")


def _booster(call: Call) -> Estimator:
    return Estimator(call.name.partition(".")[0] + ".Booster", call, role="model", traits=frozenset(["tree"]))


@function("xgboost.train lightgbm.train")
def _train(walk: Walker, call: Call) -> Value:
    model = _booster(call)
    fit = fit_model(walk, call, model, *examples(walk, call, call.arg(1, *_DATA_KEYWORDS), None))
    watch(
        walk,
        call,
        fit,
        validation_sets(walk, call, call.arg(3, "evals", "valid_sets")),
        stopping(call, model),
    )
    return model


@function("xgboost.cv lightgbm.cv catboost.cv")
def _cross_validate(walk: Walker, call: Call) -> Value:
    given = call.arg(0 if call.name == "catboost.cv" else 1, *_DATA_KEYWORDS)
    _, score = cross_validate(
        walk, call, _booster(call), *examples(walk, call, given, None), call.arg(None, "folds")
    )
    return score
