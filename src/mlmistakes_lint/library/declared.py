"""The loaders, splitters and transformers that users declare in their settings."""

from mlmistakes_lint.flow.events import Call
from mlmistakes_lint.flow.values import Estimator, Ref, Value
from mlmistakes_lint.library.data import as_data
from mlmistakes_lint.library.files import load
from mlmistakes_lint.library.splitting import train_test_split
from mlmistakes_lint.library.transforming import fitted_at_once
from mlmistakes_lint.walk.calls import Handler
from mlmistakes_lint.walk.objects import Function
from mlmistakes_lint.walk.walker import Walker


def _load(walk: Walker, call: Call) -> Value:
    return load(walk, call, "frame")


def _transformer(walk: Walker, call: Call) -> Value:
    """A class is a step with `fit` and `transform`; a function does both at once."""
    if call.last_name[:1].isupper():
        return Estimator(call.name, call, role="step", family="declared")
    return fitted_at_once(walk, call, as_data(walk, call.arg(0), call.site), "declared")


def handler(walk: Walker, dotted: str) -> Handler | None:
    settings = walk.project.settings
    if dotted in settings.loaders:
        return _load
    if dotted in settings.splitters:
        return train_test_split
    return _transformer if dotted in settings.transformers else None


def stand_in(walk: Walker, function: Function) -> Value | None:
    """A declaration wins over the body of a function in the project."""
    settings = walk.project.settings
    for dotted in (*settings.loaders, *settings.splitters, *settings.transformers):
        *module, name = dotted.split(".")
        path = function.block.source.path
        parts = path.parent.parts if path.name == "__init__.py" else path.with_suffix("").parts
        if name == function.name and list(parts[-len(module) :]) == module:
            return Ref(dotted)
    return None
