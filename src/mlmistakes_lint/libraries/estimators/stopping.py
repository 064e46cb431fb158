"""The validation sets that a fit watches, and whether they decide when it stops."""

from collections.abc import Mapping
from typing import Any

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.predicting import Examples, Stopping, examples, validation_sets
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Map, Seq, contents

_PATIENCE = ("early_stopping_rounds", "early_stopping_round", "early_stopping", "n_iter_no_change", "od_wait")


def watched_sets(walk: Walker, call: Call) -> list[Examples]:
    """Those that come together with their labels, or under a keyword each."""
    features, labels = call.arg(None, "eval_X", "X_val"), call.arg(None, "eval_y", "y_val")
    if features is None or isinstance(features, Const):
        return validation_sets(walk, call, call.arg(None, "eval_set", "validation_data"))
    if isinstance(features, Seq) and isinstance(labels, Seq):
        return [examples(walk, call, *both) for both in zip(features.parts(), labels.parts(), strict=False)]
    return [examples(walk, call, features, labels)]


def _is_on(value: Value) -> bool:
    return not isinstance(value, Const) or bool(value.value and value.value != -1)


def stopping(call: Call, model: Estimator) -> Stopping | None:
    """Whether a fit lets its validation set decide when to stop, or which state to keep."""
    settings = _settings(call, model)
    if model.label.startswith("HistGradientBoosting"):
        return "early stopping" if _is_on(settings.get("early_stopping") or Const("auto")) else None
    if any(_is_on(settings.get(name, NONE)) for name in _PATIENCE):
        return "early stopping"
    for callback in contents(settings.get("callbacks", NONE)):
        if isinstance(callback, Thing) and callback.made and (how := _stopping_by_callback(callback.made)):
            return how
    best = settings.get("use_best_model") or Const(True)
    keeps_best = "keeps-best" in model.traits and isinstance(best, Const) and best.value is not False
    return "early stopping" if keeps_best else None


def _settings(call: Call, model: Estimator) -> Mapping[Any, Value]:
    """The options of a fit, from every place where they may have been given; the later win."""
    dicts = [arg.entries for arg in (*call.args[:2], call.arg(None, "params")) if isinstance(arg, Map)]
    places: list[Mapping[Any, Value]] = [
        model.made.kwargs if model.made else {},
        model.attributes,
        *dicts,
        call.kwargs,
    ]
    return {name: value for place in places for name, value in place.items() if value is not NONE}


def _stopping_by_callback(made: Call) -> Stopping | None:
    if made.name in ("lightgbm.early_stopping", "xgboost.EarlyStopping"):
        return "early stopping" if _is_on(made.arg(0, "stopping_rounds", "rounds") or Const(1)) else None
    is_checkpoint = made.last_name == "ModelCheckpoint"
    monitor = made.constant(int(is_checkpoint), "monitor", default="val")
    if not (isinstance(monitor, str) and monitor.startswith("val")):
        return None
    if made.last_name == "EarlyStopping":
        return "early stopping"
    return "checkpoint" if is_checkpoint and made.constant(3, "save_best_only") is True else None
