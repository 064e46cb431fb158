"""For libraries that say in their own words what the handlers of pandas already know."""

from collections.abc import Callable

from mlmistakes_lint.flow.events import Call
from mlmistakes_lint.flow.values import Value
from mlmistakes_lint.library.registry import METHODS, M, dispatch
from mlmistakes_lint.sources.site import Site
from mlmistakes_lint.walk.walker import Walker


def ahead(names: str, receiver: type) -> Callable[[M], M]:
    """Like `method`, for a handler that is asked first, and answers only the calls of its own library."""

    def register(handler: M) -> M:
        for name in names.split():
            METHODS.setdefault((receiver, name), []).insert(0, handler)
        return handler

    return register


def replay(
    walk: Walker, site: Site, receiver: Value, name: str, /, *args: Value, **kwargs: Value
) -> Value | None:
    """What a method would give. The call is not recorded, since the code did not make it."""
    call = Call(walk.at(site), name if "." in name else f".{name}", args, kwargs, receiver)
    return dispatch(walk, call, receiver, call.last_name)
