"""MLflow: models that are logged, registered, loaded by their URI and evaluated."""

import re

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Loaded, Saved
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.calls import invoke_method
from mlmistakes_lint.interpreter.objects import Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.indexing import drop_columns, read_column
from mlmistakes_lint.libraries.deriving import is_string
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.hosting import parameters
from mlmistakes_lint.libraries.io.places import Files, Place
from mlmistakes_lint.libraries.io.saving import load, save, snapshot
from mlmistakes_lint.libraries.io.stages import last_saved
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import is_one_path, spelling_of
from mlmistakes_lint.values.kinds import NONE, Const, Data

_MODEL_KEYWORDS = ("sk_model", "xgb_model", "lgb_model", "cb_model", "pytorch_model", "model")
_WRAPPED = "mlflow.PyFuncModel"
_URI = re.compile(r"models:/([^/@]+).*|runs:/[^/]+/(.+)", re.DOTALL)


def _place(kind: str, name: str) -> Place | None:
    return Place(f"{kind}:/{name}") if is_one_path(name) else None


def _place_of(uri: Value | None) -> Place | None:
    """Any version of a registered model, and a model of any run, is taken for the one that the code logs."""
    match = _URI.fullmatch(spelling_of(uri))
    return match and (_place("models", match[1]) if match[1] else _place("runs", match[2]))


@function("mlflow.log_model")
def _log(walk: Walker, call: Call) -> Value | None:
    own, model = call.arg(None, "python_model"), call.arg(0, *_MODEL_KEYWORDS)
    if isinstance(own, Instance):
        context = Thing("mlflow.PythonModelContext", None, {"artifacts": call.arg(None, "artifacts") or NONE})
        model = Thing(_WRAPPED, call, {"model": snapshot(own), "context": context})
    if model is None or is_string(model):
        return None
    saved, known = walk.record(Saved(call.at, None, snapshot(model))), walk.state(Files).saved
    uri = Const(f"runs:/run/logged at {call.time}")
    in_run = _place("runs", spelling_of(call.arg(0 if own else 1, "name", "artifact_path")))
    registered = _place("models", spelling_of(call.arg(None, "registered_model_name")))
    for place in filter(None, (_place_of(uri), in_run, registered)):
        # Which of several models a URI picks is not known.
        known[place] = Saved(call.at, None, NONE) if place in known else saved
    return Thing("mlflow.ModelInfo", call, {"model_uri": uri})


@function("mlflow.register_model")
def _register(walk: Walker, call: Call) -> None:
    source, name = _place_of(call.arg(0, "model_uri")), _place("models", spelling_of(call.arg(1, "name")))
    if source and name and (saved := last_saved(walk, source, call)):
        walk.state(Files).saved[name] = saved


@function("mlflow.save_model")
def _save(walk: Walker, call: Call) -> Value | None:
    model = call.arg(0, *_MODEL_KEYWORDS)
    return save(walk, call, model, call.arg(1, "path")) if model and not is_string(model) else None


def _logged(walk: Walker, call: Call, uri: Value | None) -> Value | None:
    place = _place_of(uri)
    saved = place and last_saved(walk, place, call)
    if not saved or saved.value is NONE:
        return None
    walk.record(Loaded(call.at, None, saved.value, saved))
    return snapshot(saved.value)


@function("mlflow.load_model")
def _load(walk: Walker, call: Call) -> Value:
    return _logged(walk, call, call.arg(0, "model_uri")) or load(walk, call, None)


@method("predict", _WRAPPED)
def _predict(walk: Walker, call: Call, wrapper: Thing) -> Value:
    """A `PythonModel` is given its context, first to load what it needs and then with the rows."""
    model, context = wrapper.attributes["model"], wrapper.attributes["context"]
    if isinstance(model, Instance) and model.cls.find("load_context"):
        invoke_method(walk, model, "load_context", call.site, context)
    own = model.cls.find("predict") if isinstance(model, Instance) else None
    names = [each.name.value for each in parameters(own)] if isinstance(own, Function) else []
    given = [*([context] if "context" in names else []), *call.arguments[:1]]
    return invoke_method(walk, model, "predict", call.site, *given)


@function("mlflow.evaluate")
def _evaluate(walk: Walker, call: Call) -> Value | None:
    """It scores a model on a table that holds the targets, or on features with the targets beside them."""
    model, data, targets = call.arg(0, "model"), call.arg(1, "data"), call.arg(None, "targets")
    model = model if isinstance(model, Estimator) else _logged(walk, call, model)
    if not (model and targets and isinstance(data, Data)):
        return None
    if is_string(targets):
        features = Data(drop_columns(walk, data.table, targets, call.site), data.kind)
        data, targets = features, read_column(walk, data, targets.value, call.site)
    return invoke_method(walk, model, "score", call.site, data, targets)
