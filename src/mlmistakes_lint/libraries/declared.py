"""The loaders, splitters and transformers that users declare in their settings."""

from dataclasses import replace
from itertools import takewhile

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.calls import Handler
from mlmistakes_lint.interpreter.objects import Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import as_data
from mlmistakes_lint.libraries.estimators.predicting import FEATURE_KEYWORDS
from mlmistakes_lint.libraries.estimators.protocol import SHADOW
from mlmistakes_lint.libraries.estimators.splitting import (
    folds,
    index_pairs,
    part,
    train_test_split,
    with_rows,
)
from mlmistakes_lint.libraries.estimators.transforming import fitted_at_once
from mlmistakes_lint.libraries.handlers import dispatch, method
from mlmistakes_lint.libraries.io.saving import load, query
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Number, Ref, Text

_SPLITTER = "declared splitter"
_STEP_METHODS = ("fit", "transform", "fit_transform")
_OWN = "declared class."


def _is_class(call: Call) -> bool:
    return call.last_name[:1].isupper()


def _load(walk: Walker, call: Call) -> Value:
    """Any second argument may choose other rows, so only a lone argument names a file."""
    return load(walk, call, "frame") if len(call.args) + len(call.kwargs) == 1 else query(walk, call)


def _splitter(walk: Walker, call: Call) -> Value | None:
    """A class has a `split` like `KFold`'s; a function gives both sides of each table that it gets."""
    if _is_class(call):
        return Thing(_SPLITTER, call)
    given = call.args or list(call.kwargs.values())[:1]
    tables = takewhile(lambda each: not isinstance(each, Const | Number | Text), given)
    return train_test_split(walk, replace(call, args=list(tables)))


@method("split", _SPLITTER)
def _fold_indices(walk: Walker, call: Call, splitter: Value) -> Value:
    split, key = folds(walk, call, splitter, None)
    part(walk, split, [with_rows(walk, call.arg(0, "X"), call).table], key)
    return index_pairs(split, key)


def _transformer(walk: Walker, call: Call) -> Value:
    """A class is a step with `fit` and `transform`; a function does both at once."""
    if _is_class(call):
        return Estimator(call.name, call, role="step", family="declared")
    given = call.arg(0, *FEATURE_KEYWORDS) or next(iter(call.kwargs.values()), None)
    return fitted_at_once(walk, call, as_data(walk, given, call.site), "declared")


def _own_method(walk: Walker, call: Call) -> Value | None:
    """A method of a declared class of the project. The instance is the first argument."""
    instance, rest = call.arg(0), replace(call, args=call.args[1:])
    if not isinstance(instance, Instance):
        return None
    if call.last_name == "split":
        return _fold_indices(walk, rest, instance)
    step = instance.attributes.get(SHADOW)
    if not isinstance(step, Estimator) or step.family != "declared":
        step = instance.attributes[SHADOW] = Estimator(instance.cls.name, role="step", family="declared")
    result = dispatch(walk, rest, step, call.last_name)
    return instance if result is step else result


def handler(walk: Walker, dotted: str) -> Handler | None:
    settings = walk.project.settings
    if dotted in settings.loaders:
        return _load
    if dotted in settings.splitters:
        return _splitter
    if dotted in settings.transformers:
        return _transformer
    return _own_method if dotted.startswith(_OWN) else None


def _declares(dotted: str, function: Function, name: str) -> bool:
    path = function.block.source.path
    module = path.parent.parts if path.name == "__init__.py" else path.with_suffix("").parts
    parts = tuple(dotted.split("."))
    return (*module, name)[-len(parts) :] == parts


def stand_in(walk: Walker, function: Function) -> Value | None:
    """A declaration wins over the body of a function in the project, and over a class's methods."""
    settings, owner = walk.project.settings, function.owner
    if owner is None:
        declared = (*settings.loaders, *settings.splitters, *settings.transformers)
        return next((Ref(each) for each in declared if _declares(each, function, function.name)), None)
    if function.name in _STEP_METHODS:
        classes = settings.transformers
    else:
        classes = settings.splitters if function.name == "split" else ()
    return (
        Ref(_OWN + function.name) if any(_declares(each, function, owner.name) for each in classes) else None
    )
