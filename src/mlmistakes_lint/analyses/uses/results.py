"""What becomes of a call's result, and of a library's object."""

from collections.abc import Iterable, Iterator
from typing import Any

from mlmistakes_lint.events.calls import Call, Escaped, Inspected
from mlmistakes_lint.events.data import Saved
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.heuristics.programs import defines_method
from mlmistakes_lint.heuristics.purposes import has_timing_magic, is_benchmark, is_called_a_check, seems_shown
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import kind
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.kinds import contents
from mlmistakes_lint.values.moment import Event

_CLOCKS = ("time.time", "time.perf_counter", "time.process_time", "time.monotonic", "timeit.default_timer")


def _around(site: Site, wanted: str) -> Iterator[Site]:
    while site := site.parent:  # type: ignore[assignment]
        if kind(site) == wanted:
            yield site


def is_previewed(call: Call) -> bool:
    """Whether a notebook shows the result."""
    return call.use == "displayed" or (not any(_around(call.site, "FunctionDef")) and seems_shown(call.site))


def ends_its_cell(call: Call) -> bool:
    """Whether it comes last in the `if`, `with` or loop that ends a cell, as if to be shown."""
    site, block = call.site, call.site.block
    if not (block.cell.displays and block.ends_cell) or any(_around(site, "FunctionDef")):
        return False
    return site.at(block.body[-1]).location.region.end_line == site.location.region.end_line


def is_tried(call: Call) -> bool:
    """Whether it stands in a `try`, perhaps only to learn whether it raises."""
    return any(_around(call.site, "Try"))


def is_timed(flow: Flow, call: Call) -> bool:
    """Whether it is made to see how long it takes: under a magic, in a benchmark, or between two clocks."""
    functions = (each for site in (call.site, *call.at.callers) for each in _around(site, "FunctionDef"))
    if has_timing_magic(call.site) or any(map(is_benchmark, functions)):
        return True
    if not flow.calls(*_CLOCKS):
        return False
    calls, statement = flow.all(Call), call.site.statement

    def starts_with_a_clock(others: Iterable[Call]) -> bool:
        beside = (each for each in others if each.at.callers == call.at.callers)
        names = (each.name for each in beside if each.site.statement != statement)
        return next((name for name in names if name != "builtins.range"), None) in _CLOCKS

    place = calls.index(call)
    return starts_with_a_clock(reversed(calls[:place])) and starts_with_a_clock(calls[place:])


def own_method_doubt(flow: Flow, call: Call) -> Basis:
    """The doubt about a method of an unknown object, if a class of the project has one of that name."""
    project: Project = flow.answers[Project]
    if call.at.basis and project.matching(project.root, defines_method(call.last_name)):
        return (Guess(call.site, f"this is not the project's own `{call.last_name}`", "low"),)
    return ()


def has_unknown_caller(event: Event) -> bool:
    """Whether it happens under a function that nothing in the project is seen to call."""
    return any(kind(site) == "FunctionDef" for site in event.at.callers[:1])


def is_a_check(test: Site) -> bool:
    """Whether an expression only decides if an error is raised."""
    node: Any = test.statement.node
    if kind(test.statement) != "If":
        return kind(test.statement) == "Assert"
    first = node.body.body[0]
    first = first.body[0] if kind(test.at(first)) == "SimpleStatementLine" else first
    return kind(test.at(first)) == "Raise"


def is_in_a_validator(call: Call) -> bool:
    """Whether its function gives nothing back, and asserts, raises or is named for checking."""
    function = next(_around(call.site, "FunctionDef"), None)
    inside = [function] if function else []
    for site in inside:
        inside += [each for each in site.children if kind(each) != "FunctionDef"]
    if not function or any(kind(each) == "Return" and each.children for each in inside):
        return False
    return is_called_a_check(function) or any(kind(each) in ("Assert", "Raise") for each in inside)


def is_returned(call: Call) -> bool:
    return kind(call.site.parent) == "Return"


def received_at(call: Call) -> Site | None:
    """The expression that has the result: the call, or that of the function which returns it. None if
    nothing calls that function."""
    if not is_returned(call):
        return call.site
    callers = call.at.callers
    return callers[-1] if callers and kind(callers[-1]) != "FunctionDef" else None


def assigned_to(expression: Site) -> Site | None:
    """The one target that gets the whole value, unless it is `_`."""
    statement: Any = expression.parent.node if expression.parent else None
    form = kind(expression.parent)
    holders = statement.targets if form == "Assign" else [statement] if form == "AnnAssign" else []
    if len(holders) != 1 or getattr(holders[0].target, "value", None) == "_":
        return None
    return expression.at(holders[0].target)


def member_taken(expression: Site) -> str | None:
    """`b` if the value is used as in `value.b`, and `[]` if it is indexed."""
    parent = expression.parent
    node: Any = parent.node if parent else None
    return {"Subscript": "[]"}.get(kind(parent)) or (node.attr.value if kind(parent) == "Attribute" else None)


def is_read(flow: Flow, thing: Value, attribute: str) -> bool:
    return any(each.owner is thing and each.name == attribute for each in flow.all(Inspected))


def is_consulted(flow: Flow, thing: Value) -> bool:
    """Whether the code reads an object's attributes, saves it, or hands it on."""
    handed = [
        *(each.value for each in flow.all(Saved)),
        *(value for each in flow.all(Escaped) for value in each.values),
        *(value for each in flow.all(Call) for value in each.arguments),
        *(each.owner for each in flow.all(Inspected)),
    ]
    asked = (each for each in flow.all(Call) if each.receiver is thing)
    return any(each.last_name not in ("fit", "transform", "fit_transform") for each in asked) or any(
        thing in (part, getattr(part, "original", None)) for value in handed for part in contents(value)
    )
