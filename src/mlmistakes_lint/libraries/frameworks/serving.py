"""Web apps: what Flask, FastAPI, Streamlit and Gradio receive is new data, and an app keeps its state."""

from dataclasses import dataclass, field, replace

import libcst as cst

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.heuristics.testing import is_test_file
from mlmistakes_lint.interpreter.calls import call_value, invoke, new_call
from mlmistakes_lint.interpreter.containers import any_item
from mlmistakes_lint.interpreter.modules import member
from mlmistakes_lint.interpreter.objects import Function, Module
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import is_received, received
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.hosting import (
    decorator,
    decorators_of,
    described_by,
    evaluated,
    functions_under,
    not_given,
    parameters,
)
from mlmistakes_lint.libraries.io.saving import as_serialised
from mlmistakes_lint.libraries.tables.packages import REQUEST
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data, Map, Ref, Seq

_ROUTES = "get post put patch api_route"
_WIDGETS = """number_input slider select_slider selectbox radio checkbox toggle text_input text_area
    file_uploader"""
_READING = "get_json get getlist values to_dict read json dict model_dump"

_MOST_COLUMNS = 32

things("fastapi.Depends fastapi.APIRouter")


@dataclass
class _Apps:
    made: list[Thing] = field(default_factory=list)


def from_request(dotted: str, site: Site) -> Data | None:
    """What a part of Flask's `request` holds."""
    return received(site) if dotted.startswith(REQUEST) else None


@function(["builtins.input", *(f"streamlit.{name}" for name in _WIDGETS.split())])
def _entered(walk: Walker, call: Call) -> Value:
    return received(call.site)


@function("streamlit.columns streamlit.tabs streamlit.form streamlit.container streamlit.expander")
def _laid_out(walk: Walker, call: Call) -> Value:
    """A part of a page offers the widgets of the whole."""
    page, count = Ref("streamlit"), call.arg(0, "spec")
    if call.last_name not in ("columns", "tabs"):
        return page
    number = len(count.items.values) if isinstance(count, Seq) else call.constant(0, "spec")
    is_known = type(number) is int and 0 < number <= _MOST_COLUMNS
    return Seq.of([page] * (number if is_known else 1), exact=is_known)


@method(_READING, Data, first=True)
def _read(walk: Walker, call: Call, data: Data) -> Value | None:
    return Data(data.table) if data.kind is None and is_received(data) else None


@function("io.BytesIO io.StringIO fastapi.jsonable_encoder")
def _wrapped(walk: Walker, call: Call) -> Value | None:
    given = call.arg(0)
    return given if is_received(given) or as_serialised(given) else None


@function("gradio.Interface")
def _interface(walk: Walker, call: Call) -> None:
    if isinstance(action := call.arg(0, "fn"), Function):
        invoke(walk, action, call.site, *[received(call.site) for _ in parameters(action)])


@function("fastapi.FastAPI")
def _app(walk: Walker, call: Call) -> Value:
    app = Thing(call.name, call, {"state": Thing("fastapi.State")})
    walk.state(_Apps).made.append(app)
    return app


@method(_ROUTES, "fastapi.FastAPI", "fastapi.APIRouter")
def _route(walk: Walker, call: Call, app: Thing) -> Value:
    return Thing("fastapi.route", call)


@method("on_event", "fastapi.FastAPI", "fastapi.APIRouter")
def _event(walk: Walker, call: Call, app: Thing) -> Value:
    return Thing(f"fastapi.on_{call.constant(0, 'event_type')}", call)


@decorator("fastapi.route", written=f"{_ROUTES} on_event")
def _endpoint(walk: Walker, call: Call, endpoint: Function, route: Thing) -> None:
    """Where no code calls it, the server does, once the app has started."""
    if call.complete:
        return
    if not walk.state(_Apps).made and ".state" in endpoint.block.source.code:
        _make_the_app(walk, endpoint, call.site)
    app = next(reversed(walk.state(_Apps).made), None)
    request = received(call.site)
    if app:
        request.members.update(app=app, state=_started(walk, app, endpoint, call.site))
    call.kwargs = {**_injected(walk, endpoint, call, request, 0), **call.kwargs}


def _make_the_app(walk: Walker, endpoint: Function, site: Site) -> None:
    """Import the one module that includes this one's router."""
    users = filter(None, map(walk.project.source, walk.project.importers_of(endpoint.block.source.path)))
    homes = [each.path for each in users if ".include_router(" in each.code and not is_test_file(each)]
    if len(homes) == 1:
        member(walk, walk.modules.setdefault(homes[0], Module(homes[0])), "app", site)


def _started(walk: Walker, app: Thing, endpoint: Function, site: Site) -> Value:
    """Run what precedes the first request. The result is the state that each request gets."""
    for handler in list(functions_under(walk, endpoint, ".on_event", site)):
        if any(each.name == "fastapi.on_startup" for each in decorators_of(walk, handler)):
            invoke(walk, handler, site)
    lifespan = app.param("lifespan")
    if not isinstance(lifespan, Function):
        return Data.new(site)
    state = any_item(walk, invoke(walk, _until_it_yields(lifespan), site, app), site)
    return Thing("fastapi.State", None, dict(state.entries) if isinstance(state, Map) else {})


def _until_it_yields(lifespan: Function) -> Function:
    """What follows the `yield` runs when the server stops."""
    node = lifespan.node
    if not isinstance(node, cst.FunctionDef):
        return lifespan
    kept: list[cst.CSTNode] = []
    pending = list(node.body.body)
    while pending and not (kept and _is_yield(kept[-1])):
        statement = pending.pop(0)
        if isinstance(statement, cst.Try) and any(map(_is_yield, statement.body.body)):
            pending = list(statement.body.body)
        else:
            kept.append(statement)
    return replace(lifespan, node=node.with_changes(body=node.body.with_changes(body=kept)))


def _is_yield(statement: cst.CSTNode) -> bool:
    small = statement.body if isinstance(statement, cst.SimpleStatementLine) else ()
    return any(isinstance(each, cst.Expr) and isinstance(each.value, cst.Yield) for each in small)


def _injected(walk: Walker, endpoint: Function, call: Call, request: Data, depth: int) -> dict[str, Value]:
    """The arguments that the server passes: dependencies, the request, and what the client sent."""
    given: dict[str, Value] = {}
    for parameter in not_given(endpoint, call):
        name, site = parameter.name.value, Site(endpoint.block, parameter.name)
        written = parameter.annotation.annotation if parameter.annotation else None
        described = (each for each in described_by(walk, endpoint, parameter) if isinstance(each, Thing))
        if depends := next((each for each in described if each.name == "fastapi.Depends"), None):
            given[name] = _provided(walk, depends.param("dependency", 0), site, request, depth)
        elif isinstance(written, cst.Name) and _is_request(evaluated(walk, endpoint, written)):
            given[name] = request
        else:
            given[name] = received(site)
    return given


def _is_request(annotation: Value) -> bool:
    return isinstance(annotation, Ref) and annotation.name.endswith(".Request")


def _provided(walk: Walker, provider: Value | None, site: Site, request: Data, depth: int) -> Value:
    if not isinstance(provider, Function) or depth > 4:
        return Data.new(site)
    call = new_call(walk, site, ())
    call.kwargs = _injected(walk, provider, call, request, depth + 1)
    return call_value(walk, provider, call)
