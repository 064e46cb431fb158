"""Where a model's weights outlive the run that made them."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Saved
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Estimator, Fit, Prediction
from mlmistakes_lint.events.networks import Weights
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import contents
from mlmistakes_lint.values.moment import Event

_SAVES = (".save_weights", ".save_pretrained", ".save_model", "keras.save_model", "keras.ModelCheckpoint")
_LOADS = (".load_weights", ".load_state_dict", "keras.load_model")


@query
def stored_weights(flow: Flow) -> list[Event]:
    """The saves of models, and the loads that are then used as they are. Weights that are only the start of
    more training may be another task's."""
    trained = max((fit.time for fit in flow.all(Fit)), default=-1)
    loads: list[Event] = [call for call in flow.calls(*_LOADS) if call.time > trained]
    loads += [each for each in flow.all(Prediction) if each.model.loaded and not each.fit]
    saves: list[Saved | Call] = [
        each for each in flow.all(Saved) if any(map(_is_a_model, contents(each.value)))
    ]
    fitted = {fit.call.receiver for fit in flow.all(Fit) if fit.call}
    saves += [call for call in flow.calls(".save") if call.receiver in fitted]
    return [*saves, *flow.calls(*_SAVES), *loads]


def _is_a_model(value: Value) -> bool:
    return isinstance(value, Weights) or (isinstance(value, Estimator) and value.role != "step")
