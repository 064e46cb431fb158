"""For libraries that say in their own words what the handlers of pandas already know."""

from mlmistakes_lint.events.calls import Call, load_of
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import dispatch
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.table import Table


def replay(
    walk: Walker, site: Site, receiver: Value, name: str, /, *args: Value, **kwargs: Value
) -> Value | None:
    """What a method would give. The call is not recorded, since the code did not make it."""
    call = Call(walk.at(site), name if "." in name else f".{name}", args, kwargs, receiver)
    return dispatch(walk, call, receiver, call.last_name)


def library_of(table: Table) -> str | None:
    """The package that loaded the rows, which tells what a method that several packages have means."""
    load = load_of(table.rows[0].dataset) if table.rows else None
    return load.name.partition(".")[0] if load else None
