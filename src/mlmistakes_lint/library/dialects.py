"""For libraries that say in their own words what the handlers of pandas already know."""

from mlmistakes_lint.flow.events import Call
from mlmistakes_lint.flow.values import Value
from mlmistakes_lint.library.registry import dispatch
from mlmistakes_lint.sources.site import Site
from mlmistakes_lint.walk.walker import Walker


def replay(
    walk: Walker, site: Site, receiver: Value, name: str, /, *args: Value, **kwargs: Value
) -> Value | None:
    """What a method would give. The call is not recorded, since the code did not make it."""
    call = Call(walk.at(site), name if "." in name else f".{name}", args, kwargs, receiver)
    return dispatch(walk, call, receiver, call.last_name)
