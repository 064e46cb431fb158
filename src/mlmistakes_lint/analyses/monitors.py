"""Which way the measure that a checkpoint, a stopper or a scheduler watches should go."""

from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.training import Logged, Monitored
from mlmistakes_lint.heuristics.training import better_by_name
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.tensors import Direction


def better_for(flow: Flow, monitored: Monitored) -> tuple[Direction, Basis] | None:
    """Which values of a watched measure are the better: by how it was computed, or else by its name."""
    logged = {each.better for each in flow.all(Logged) if each.name == monitored.name}
    if known := monitored.better or (logged.pop() if len(logged) == 1 else None):
        return known, ()
    named = better_by_name(monitored.name)
    guess = Guess(monitored.site, f"{named} values of `{monitored.name}` are better, as its name says")
    return (named, (guess,)) if named else None
