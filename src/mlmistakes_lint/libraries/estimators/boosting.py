"""The native interfaces of XGBoost, LightGBM and CatBoost."""

from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.row_selection import subset
from mlmistakes_lint.libraries.estimators.predicting import (
    examples,
    fit_model,
    given_examples,
    validation_sets,
    watch,
)
from mlmistakes_lint.libraries.estimators.protocol import cross_validate
from mlmistakes_lint.libraries.estimators.stopping import stopping
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.io.saving import load
from mlmistakes_lint.libraries.makers import maker
from mlmistakes_lint.project.specs import Splitter
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Data
from mlmistakes_lint.values.paths import Versions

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
    package = call.name.partition(".")[0]
    traits = frozenset(["tree", "keeps-best"] if package == "catboost" else ["tree"])
    return Estimator(f"{package}.Booster", call, role="model", traits=traits)


def _training_set(call: Call) -> Value | None:
    return call.arg(0 if call.name.startswith("catboost.") else 1, *_DATA_KEYWORDS)


@function("xgboost.train lightgbm.train catboost.train")
def _train(walk: Walker, call: Call) -> Value:
    model = _booster(call)
    fit = fit_model(walk, call, model, *examples(walk, call, _training_set(call), None))
    watch(
        walk,
        call,
        fit,
        validation_sets(
            walk,
            call,
            call.arg(None if "keeps-best" in model.traits else 3, "evals", "valid_sets", "eval_set"),
        ),
        stopping(call, model),
    )
    return model


@function("lightgbm.Booster xgboost.Booster")
def _reopen(walk: Walker, call: Call) -> Value | None:
    file = call.arg(2, "model_file")
    if file is None:
        return None if call.arguments else Estimator(call.name, role="model", traits=frozenset(["tree"]))
    return load(walk, replace(call, args=[file]), None)


@method("load_model", Estimator)
def _load_into(walk: Walker, call: Call, model: Estimator) -> Value:
    """The model becomes the one that was saved."""
    saved = load(walk, call, None)
    walk.journal.set(model, "fits", saved.fits if isinstance(saved, Estimator) else Versions())
    if not isinstance(saved, Estimator):
        walk.journal.set(model, "loaded", call.site)
    return model


def _has_groups(walk: Walker, dataset: Value | None) -> bool:
    made = maker(walk, dataset)
    later = (each for each in walk.flow.events if isinstance(each, Call) and each.receiver is dataset)
    given = made is not None and made.arg(None, "group", "group_id", "qid") is not None
    return given or any(each.last_name in ("set_group", "set_group_id") for each in later)


def _splitter(walk: Walker, call: Call, dataset: Value | None) -> Value | None:
    """The folds that it is given, or else its own, which keep a dataset's groups whole."""
    folds = call.arg({"lightgbm.cv": 3, "xgboost.cv": 5}.get(call.name), "folds")
    if folds is not None and folds is not NONE:
        return folds
    kind = call.constant(None, "type", default="Classical")
    if kind == "TimeSeries":
        return Thing(call.name, call, spec=Splitter(respects="time"))
    if _has_groups(walk, dataset):
        return Thing(call.name, call, spec=Splitter(respects="groups"))
    return Thing(call.name, call, spec=Splitter()) if kind is ... or not isinstance(dataset, Bundle) else None


@function("xgboost.cv lightgbm.cv catboost.cv")
def _cross_validate(walk: Walker, call: Call) -> Value:
    given = _training_set(call)
    features, labels = examples(walk, call, given, None)
    _, score = cross_validate(walk, call, _booster(call), features, labels, _splitter(walk, call, given))
    return score
