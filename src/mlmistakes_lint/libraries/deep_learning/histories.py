"""The figures that a Keras fit keeps for each of its epochs."""

from mlmistakes_lint.events.models import Estimator, Score, Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data, text_of

_HISTORY = "keras.History"
_VALIDATION = "validation"


def history_of(walk: Walker, owner: Value) -> Value | None:
    """The attribute `history` of a network or of what its `fit` gave, if that watched a validation set."""
    if isinstance(owner, Thing) and owner.name == _HISTORY:
        return owner
    fit = owner.fit if isinstance(owner, Estimator) and "network" in owner.traits else None
    if fit is None or not fit.watched:
        return None
    scores = (each for each in reversed(walk.flow.events) if isinstance(each, Score))
    score = next(
        (each for each in scores if each.by == "training" and fit.watched[-1] in each.predictions), None
    )
    return Thing(_HISTORY, fit.call, {_VALIDATION: Data.summary(frozenset([score]))}) if score else None


def curve(owner: Value, key: Value) -> Value | None:
    """The scores of the validation set that a history holds under a key like `val_loss`."""
    is_history = isinstance(owner, Thing) and owner.name == _HISTORY and text_of(key).startswith("val_")
    scores = owner.attributes[_VALIDATION] if is_history and isinstance(owner, Thing) else None
    return Data(scores.table, "array") if isinstance(scores, Data) else None
