"""The searches of a program, each axis matched with the setting that it varies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.events.search_spaces import Search
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Map

if TYPE_CHECKING:
    pass


@query
def searches(flow: Flow) -> Sequence[Search]:
    """Every search, in order. A trial may call a value anything, so its use says which setting it is."""
    found = flow.all(Search)
    drawn = {axis.drawn: axis for search in found for axis in search.axes if axis.drawn}
    for call in flow.all(Call) if drawn else ():
        for name, value in _settings(call):
            if axis := drawn.pop(value, None):
                model = call.receiver if call.name == ".set_params" else call.result
                axis.parameter = name.rpartition("__")[2]
                axis.model = model if isinstance(model, Estimator) else None
    return found


def _settings(call: Call) -> Iterator[tuple[str, Value]]:
    yield from call.kwargs.items()
    for given in call.args:
        if isinstance(given, Map):
            yield from ((name, value) for name, value in given.entries.items() if isinstance(name, str))
